# `tiny` with Alibaba's tags and masks. The pointer copies a few more hints, and costs quality without them.
extends: tiny
model: {pointer: true}
hints: {layout: tag}
