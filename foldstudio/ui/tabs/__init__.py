"""The tabs of the preview, each of which is worked out only while it is in view."""
