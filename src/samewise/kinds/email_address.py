"""An e-mail address, without what does not change where the mail goes."""

from samewise.core.text.texts import Texts
from samewise.core.things import PLURALS
from samewise.kinds import register
from samewise.kinds.email import Email

_AROUND = r"^[^<@]*<|mailto:"  # As in Ann Boyd <ann@example.org>.


@register
class EmailAddress(Email):
    name = "email_address"
    refines, things = ("email",), tuple(PLURALS)

    def tidy(self, text: Texts) -> Texts:
        if text.any(r"[<:+]|googlemail"):
            text = text.sub_all(_AROUND, "").sub_all(r"(\w)\+[^@\s]*@", "$1@")
            text = text.replace("@googlemail.", "@gmail.")
        return super().tidy(text)
