- name: fence left on
  exercise: split
  replace: {'.removeprefix("```json")': ""}
  caught_by: A fence is removed
  says: JSONDecodeError
