"""SMS, MMS and WhatsApp through Twilio."""

from channels.twilio.adapter import TwilioAdapter

__all__ = ["TwilioAdapter"]
