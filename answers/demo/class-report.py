# ---
# jupyter:
#   labkit:
#     world: helpdesk
# ---

# %% [markdown] tags=["en"]
"""
# Class report

For the instructor, after `grader grade`. Name the lab below, then Run All. Nothing is graded here, so run it again after each grading.
A hand-in with no score is listed under *Who needs attention*, and is never counted as a zero.
"""

# %% [markdown] tags=["ko"]
"""
# 수업 결과 보고서

`grader grade`를 실행한 뒤에 강사가 보는 노트북입니다. 아래에 실습 이름을 적고 Run All을 누르세요. 여기서는 채점하지 않으니, 새로 채점했다면 다시 실행하세요.
점수가 없는 제출물은 0점으로 세지 않고 *살펴볼 학생*에 따로 보여 줍니다.
"""

# %%
from grader import ClassReport

report = ClassReport("..", "lab01")  # «the course folder, and the lab|강좌 폴더와 실습 이름»
report

# %% [markdown] tags=["en"]
"""
## How did the class do?

These are the autograded points, without written answers or late penalties. Nothing in this section or the next names a student, so you can project them.
"""

# %% [markdown] tags=["ko"]
"""
## 전체 성적

자동 채점 점수이며, 서술형 점수와 지각 감점은 들어 있지 않습니다. 이 절과 다음 절에는 학생 이름이 나오지 않으니 수업 화면에 띄워도 됩니다.
"""

# %%
report.scores()

# %%
report.exercises()

# %% [markdown] tags=["en"]
"""
## What to teach again

Start the next class with the first row. Students have the same case, under the same name, in their own notebook.
"""

# %% [markdown] tags=["ko"]
"""
## 다시 설명할 내용

다음 수업은 첫 줄의 케이스로 시작해 보세요. 학생 노트북에도 같은 케이스가 같은 이름으로 들어 있습니다.
"""

# %%
report.failures()

# %% [markdown] tags=["en"]
"""
## Who needs attention

**From here on, students are named.** In the chart, an orange column is a rule that the class missed, and an orange row is a student who is stuck.
"""

# %% [markdown] tags=["ko"]
"""
## 살펴볼 학생

**여기부터는 학생 이름이 나옵니다.** 차트에서 주황색 세로줄은 여러 학생이 놓친 규칙이고, 주황색 가로줄은 막혀 있는 학생입니다.
"""

# %%
report.attention()

# %%
report.cases()

# %% [markdown] tags=["en"]
"""
## Hand-ins that are unusually alike

Open a pair to see the two side by side. For any other two, give their ids: `report.side_by_side("1001", "1002")`.
"""

# %% [markdown] tags=["ko"]
"""
## 유난히 비슷한 제출물

쌍을 펼치면 두 제출물이 나란히 보입니다. 다른 두 학생을 비교하려면 ID를 적으세요: `report.side_by_side("1001", "1002")`.
"""

# %%
report.similar()

# %% [markdown] tags=["en"]
"""
## Timings

The stand-in model answers at once, so these show only the code's own time. A dot far to the right is usually a sleep, a retry or a hang.
"""

# %% [markdown] tags=["ko"]
"""
## 걸린 시간

연습용 모델은 곧바로 답하므로 여기에는 코드 자체의 시간만 나타납니다. 오른쪽으로 멀리 떨어진 점은 대개 sleep이나 재시도, 또는 멈춘 코드입니다.
"""

# %%
report.timings()

# %% [markdown] tags=["en"]
"""
In a lab with a scorecard, such as Lab 9, the designs themselves can be compared. Their times are simulated, and no student is named.
"""

# %% [markdown] tags=["ko"]
"""
실습 9처럼 성적표가 있는 실습에서는 설계끼리 비교할 수도 있습니다. 시간은 시뮬레이션 값이고, 학생 이름은 나오지 않습니다.
"""

# %%
report.designs()

# %% [markdown] tags=["en"]
"""
## Keep it

This writes all of the above as one page, as `grader report` does. For a slide, save one chart: `report.scores().savefig("scores.png")`.
"""

# %% [markdown] tags=["ko"]
"""
## 저장하기

`grader report`와 마찬가지로 위의 내용을 한 페이지로 저장합니다. 슬라이드에 넣을 차트는 `report.scores().savefig("scores.png")`로 따로 저장하세요.
"""

# %%
print(report.save())
