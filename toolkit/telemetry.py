"""Switching off the usage reports that some of our dependencies send by default."""

import os
import sys

_SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")


def switch_off() -> None:
    """Set the switches that libraries read on import. Worker processes inherit them."""
    os.environ.update(dict.fromkeys(_SWITCHES, "1"))
    # A program may have imported these before it imported us.
    if onnxruntime := sys.modules.get("onnxruntime"):
        onnxruntime.disable_telemetry_events()
    if hub_settings := sys.modules.get("huggingface_hub.constants"):
        vars(hub_settings)["HF_HUB_DISABLE_TELEMETRY"] = True
