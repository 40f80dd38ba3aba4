"""The offline stand-ins. With a case's script this is the scripted model, without one the practice model."""

from dataclasses import replace

from labkit import worlds
from labkit.base import i18n
from labkit.schema.model import ModelReply, ModelRequest
from labkit.schema.shape_choice import ShapeChoice
from labkit.server.context import Scene
from labkit.standin.shapes import OpenReply, prose


class StandInModel:
    name = "practice"
    stand_in = True

    def __init__(self) -> None:
        # Outside a case, an open shape is the one with which the latest check did best.
        self.shapes: dict[str, str] = {}

    async def answer(self, chat: ModelRequest, scene: Scene) -> ModelReply:
        choice = scene.setting.shapes or ShapeChoice(self.shapes)
        answer, is_guess = _by_skill(chat, scene), False
        while isinstance(answer, OpenReply):
            labels = list(answer.options)
            label = choice.pick(answer.name, labels)
            is_guess |= not (answer.first_is_shown and label == labels[0])
            answer = answer.options[label]
        if not is_guess:
            return answer
        return replace(
            answer, note=f"{answer.note or ''} {i18n.text('models.open_shape', scene.lang)}".strip()
        )


def _by_skill(chat: ModelRequest, scene: Scene) -> ModelReply:
    for skill in worlds.every()[scene.worlds.main].skills:
        if answer := skill(chat, scene):
            return answer
    return prose(
        chat, i18n.text("models.unknown_call", scene.lang), i18n.text("models.unknown_call_note", scene.lang)
    )
