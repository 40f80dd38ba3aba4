"""«The world of the lab NEW_LAB: its data and its agents. Students get this file, so it holds no answer.|NEW_LAB 실습의 데이터와 에이전트입니다. 학생도 이 파일을 받으므로 정답은 넣지 않습니다.»"""

from labkit.world import Context, Data, Refused, World


class Bookings(Data):
    rooms: dict[str, int] = {"«book fair|도서 장터»": 204}


def find_room(ctx: Context[Bookings], event: str) -> int:
    """«Give the number of the room that is booked for an event.|행사에 예약된 방의 번호를 알려 줍니다.»"""
    if event not in ctx.state.rooms:
        raise Refused(404, "«no room is booked for it|예약된 방이 없습니다»")
    return ctx.state.rooms[event]


async def room_desk(ctx: Context[Bookings], question: str) -> dict[str, str | bool]:
    """«Say where an event is held.|행사가 열리는 장소를 알려 줍니다.»"""
    reply = await ctx.ask("«Look the event up first.|먼저 행사를 조회하세요.»", question, tools=[find_room])
    return {"answer": reply.text, "found": any(call.status == 200 for call in reply.calls)}


# «What the offline model says outside a case, as in the playground. The first rule that fits answers.|플레이그라운드처럼 케이스 밖에서 연습용 모델이 하는 답입니다. 처음으로 맞는 규칙이 답합니다.»
EVENT = "«book fair|도서 장터»"
DRAFT = "«Come to the book fair.|도서 장터에 오세요.»"
REMARKS = "«Say that it is in room 204.|장소가 204호임을 적으세요.»"
NOTICE = "«Join us for the book fair in room 204.|도서 장터가 204호에서 열립니다.»"
RULES = [
    {"when": EVENT, "tool": "find_room", "arguments": {"event": EVENT}},
    {"when": ["«Look the event up|행사를 조회»", EVENT], "text": "«Room:|방 번호:»", "results": True},
    {"when": ["approved", "remarks", NOTICE], "json": {"approved": True, "remarks": ""}},
    {
        "when": ["approved", "remarks", EVENT],
        "unless": REMARKS,
        "json": {"approved": False, "remarks": REMARKS},
    },
    {"when": [EVENT, "204"], "text": NOTICE},
    {"when": EVENT, "text": DRAFT},
]

WORLD = World(data=Bookings, agents=[room_desk], rules=RULES)
