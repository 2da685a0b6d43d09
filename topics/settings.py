"""Where the Kafka cluster is, how to log in to it, and how hopperd's topics are made."""

import re
import ssl
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
    model_validator,
)

from .errors import HopperdError

BROKER_ADDRESS = re.compile(r"(\[[0-9a-fA-F:.]+\]|[\w.-]+)(?::(\d{1,5}))?")


class ClusterSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, allow_inf_nan=False)

    brokers: list[str] = Field(default=["127.0.0.1:9092"], min_length=1)
    prefix: str = "hopperd"

    partitions: PositiveInt = 6
    replication_factor: PositiveInt | None = None
    """None is three, or every broker of a smaller cluster."""
    retention_days: PositiveFloat = 7
    max_record_bytes: int = Field(default=8_000_000, ge=16_384, le=50_000_000)

    tls: bool = False
    tls_ca_file: Path | None = None
    tls_cert_file: Path | None = None
    tls_key_file: Path | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    sasl_username: str | None = None
    sasl_password: SecretStr | None = None
    sasl_password_file: Path | None = None

    @field_validator("brokers")
    @classmethod
    def _complete_addresses(cls, brokers: list[str]) -> list[str]:
        addresses = []
        for address in (part.strip() for entry in brokers for part in entry.split(",")):
            match = BROKER_ADDRESS.fullmatch(address)
            if not match or not 0 < int(match[2] or 9092) < 65536:
                raise ValueError("each broker should be HOST:PORT")
            addresses.append(f"{match[1]}:{match[2] or 9092}")
        return addresses

    @field_validator("prefix")
    @classmethod
    def _fits_a_topic_name(cls, prefix: str) -> str:
        if not re.fullmatch(r"\w[\w.-]{0,199}", prefix, re.ASCII):
            raise ValueError("use 1 to 200 ASCII letters and digits, with any of . _ - between them")
        return prefix

    @field_validator("sasl_mechanism", mode="before")
    @classmethod
    def _any_letter_case(cls, mechanism: object) -> object:
        return mechanism.upper() if isinstance(mechanism, str) else mechanism

    @model_validator(mode="after")
    def _whole_login(self) -> Self:
        login = (self.sasl_mechanism, self.sasl_username, self.sasl_password or self.sasl_password_file)
        if any(login) and not all(login):
            raise ValueError(
                "SASL needs sasl_mechanism, sasl_username, and sasl_password or sasl_password_file"
            )
        if self.sasl_password and self.sasl_password_file:
            raise ValueError("sasl_password and sasl_password_file are both set, and only one can be used")
        if (self.tls_ca_file or self.tls_cert_file) and not self.tls:
            raise ValueError("tls_ca_file and tls_cert_file need tls = true")
        if self.tls_key_file and not self.tls_cert_file:
            raise ValueError("tls_key_file needs tls_cert_file")
        return self

    def topic(self, name: str) -> str:
        return f"{self.prefix}.{name}"

    def group(self, stage: str) -> str:
        return f"{self.prefix}.{stage}"

    def connection(self) -> dict[str, Any]:
        """Client options, which kafka-python and aiokafka spell alike. They hold the password."""
        transport = "SSL" if self.tls else "PLAINTEXT"
        options: dict[str, Any] = {
            "bootstrap_servers": self.brokers,
            "security_protocol": f"SASL_{transport}" if self.sasl_mechanism else transport,
            "ssl_context": self._tls_context() if self.tls else None,
        }
        if self.sasl_mechanism:
            options["sasl_mechanism"] = self.sasl_mechanism
            options["sasl_plain_username"] = self.sasl_username
            options["sasl_plain_password"] = self._password()
        return options

    def _tls_context(self) -> ssl.SSLContext:
        try:
            context = ssl.create_default_context(cafile=self.tls_ca_file)
            if self.tls_cert_file:
                # The empty password keeps OpenSSL from prompting for an encrypted key.
                context.load_cert_chain(self.tls_cert_file, self.tls_key_file, password="")
        except OSError as error:
            files = ", ".join(str(f) for f in (self.tls_ca_file, self.tls_cert_file, self.tls_key_file) if f)
            raise HopperdError(
                f"Cannot load the TLS files {files} ({error.strerror}): name readable, unencrypted PEM files."
            ) from error
        return context

    def _password(self) -> str | None:
        if self.sasl_password_file is None:
            return self.sasl_password.get_secret_value() if self.sasl_password else None
        try:
            return self.sasl_password_file.read_text("utf-8-sig").rstrip("\r\n")
        except (OSError, UnicodeError) as error:
            raise HopperdError(
                f"Cannot read sasl_password_file {self.sasl_password_file} ({type(error).__name__}): "
                "name a readable UTF-8 file that holds only the password."
            ) from None
