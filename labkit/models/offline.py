"""The offline stand-ins. With a case's script this is the scripted model, without one the practice model."""

from labkit import worlds
from labkit.editions import say
from labkit.models.chat import Answer, Chat
from labkit.models.shapes import prose
from labkit.server.scene import Scene


class OfflineModel:
    name = "practice"
    stand_in = True

    async def answer(self, chat: Chat, scene: Scene) -> Answer:
        for skill in worlds.every()[scene.worlds.main].skills:
            if answer := skill(chat, scene):
                return answer
        return prose(
            chat, say("models.unknown_call", scene.lang), say("models.unknown_call_note", scene.lang)
        )
