"""What the tagger network's outputs mean."""

from msgspec import Struct

from ..labels import Scheme


class TaggerSpec(Struct):
    types: list[str]
    joint_types: list[list[str]]
    roles: list[str]
    realis: list[str]
    networks: int = 1
    """Trained apart, on one table of pieces. Their probabilities are averaged."""
    trigger_threshold: float = 0.4
    argument_threshold: float = 0.4

    def trigger_scheme(self) -> Scheme:
        return Scheme(self.types, self.joint_types)

    def role_scheme(self) -> Scheme:
        return Scheme(self.roles)
