"""Java's objects as bytes."""

from typing import Any

from jpype import JByte

from weka_bridge.jvm.child.versions import (
    java,
)


def opened(saved: bytes) -> Any:
    """The first object. Only Weka's own reader finds its classes and those of packages."""
    return java("weka.core.SerializationHelper").read(stream_of(saved))


def stream_of(content: bytes) -> Any:
    return java("java.io.ByteArrayInputStream")(JByte[:](content))


def serialized(*objects: Any) -> bytes:
    buffer = java("java.io.ByteArrayOutputStream")()
    stream = java("java.io.ObjectOutputStream")(buffer)
    for each in objects:
        stream.writeObject(each)
    stream.close()
    return bytes(buffer.toByteArray())
