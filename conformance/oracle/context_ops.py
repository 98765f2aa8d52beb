"""The ops that the `context` level adds. context.js says what each does."""
from typing import Any

Op = dict[str, Any]

VALUES = {"with": 14, "snapshot": 1, "restore": 2}
SIGNALS = {"controller": 4, "abortedSignal": 1, "timeoutSignal": 2, "anySignal": 4, "abort": 7, "onAbort": 12,
           "offAbort": 3, "inspectSignal": 2, "sleep": 4, "nextImmediate": 2}
EMITTERS = {"on": 5, "once": 4, "prependListener": 1, "prependOnceListener": 1, "off": 3, "unregister": 2,
            "removeAllListeners": 1, "emit": 12, "nextEvent": 5, "inspectEmitter": 2, "newListener": 1}
ERRORS = {"throw": 4, "try": 1}
WEIGHTS = VALUES | SIGNALS | EMITTERS | ERRORS
LISTENING = ("on", "once", "prependListener", "prependOnceListener")
MAY_THROW = ("throw", "emit", "with", "restore", *LISTENING)


class ContextOps:
    """Extends a Generator of `generate`, and shares its random numbers, its budget and its pools."""

    def __init__(self, generator: Any) -> None:
        self.base = generator
        self.rng = generator.rng
        self.controllers: list[str] = []
        self.signals: list[str] = []
        self.abort_listeners: list[str] = []
        self.listeners: list[str] = []
        self.snapshots: list[str] = []
        self.emitters = ["e1", "e2"][: self.rng.choice([1, 1, 2])]
        self.events = self.rng.choice([["x"], ["x", "x", "error"], ["x", "y", "error"]])
        self.reach = self.rng.choice([2, 6])
        # Each program dwells on a few subjects, so that their ops meet.
        for subject in (SIGNALS, EMITTERS, ERRORS):
            factor = self.rng.choice([0, 0, 1, 1, 4, 12] if subject is not ERRORS else [0, 1, 4])
            for kind in subject.keys() & generator.weights.keys():
                generator.weights[kind] *= factor
        generator.weights["with"] = VALUES["with"]

    def main(self) -> list[Op]:
        """The handlers and two signals, then the program, whose every part has a context of its own."""
        controllers = [self.op("controller", 0) for _ in range(2)]
        parts = [self.part() for _ in range(self.rng.randint(2, 4))]
        names = ["uncaught", "handled"] + (["unhandled"] if self.rng.random() < 0.7 else [])
        self.base.budget = 6
        handlers = [{"op": "handler", "id": name, "do": self.caught(self.base.block(3))} for name in names]
        return handlers + controllers + parts

    def part(self) -> Op:
        """A throw would skip the rest of main, so it is caught."""
        self.base.budget = self.rng.randint(10, 40)
        ops = [self.caught([op])[0] if op["op"] in MAY_THROW else op for op in self.base.block(0)]
        return {"op": "with"} | self.fields("with") | {"do": ops}

    def caught(self, ops: list[Op]) -> list[Op]:
        return [{"op": "try", "id": self.base.new_id("try"), "do": ops}] if ops else []

    def pick(self, pool: list[str]) -> str:
        return self.base.pick(pool[-self.reach :])

    def op(self, kind: str, depth: int) -> Op:
        op = {"op": kind} | self.fields(kind)
        if kind in ("with", "restore", "try"):
            return op | {"do": self.base.block(depth + 1) or [self.base.op(depth + 1)]}
        if kind == "onAbort" and self.rng.random() < 0.3:
            return op | {"do": [self.sibling_change(op) for _ in range(self.rng.randint(1, 3))]}
        has_body = kind in ("onAbort", "newListener", *LISTENING)
        return op | {"do": self.base.block(depth + 1)} if has_body else op

    def sibling_change(self, listener: Op) -> Op:
        """Adds a listener to the same signal during its abort, or removes one of those that the program adds next."""
        if self.rng.random() < 0.5:
            return listener | {"id": self.base.new_id("onAbort", self.abort_listeners), "do": []}
        return {"op": "offAbort", "target": f"onAbort{self.base.count + self.rng.randint(0, 3)}"}

    def fields(self, kind: str) -> Op:
        rng, new_id, pick = self.rng, self.base.new_id, self.pick
        emitter = {"emitter": rng.choice(self.emitters)}
        event = emitter | {"event": rng.choice(self.events)}
        signal = {"signal": pick(self.signals)} if rng.random() < 0.7 else {}
        delay = {"ms": rng.choice(self.base.delays)}
        match kind:
            case "with":
                return {"variable": rng.choice("aab")} | ({"value": new_id("v")} if rng.random() < 0.85 else {})
            case "snapshot":
                return {"id": new_id(kind, self.snapshots)}
            case "restore":
                return {"target": pick(self.snapshots)}
            case "controller":
                return {"id": new_id(kind, self.signals, self.controllers)}
            case "abortedSignal":
                return {"id": new_id(kind, self.signals)}
            case "timeoutSignal":
                return delay | {"id": new_id(kind, self.signals)}
            case "anySignal":
                return {"of": [pick(self.signals) for _ in range(rng.randint(0, 3))], "id": new_id(kind, self.signals)}
            case "abort":
                return {"target": pick(self.controllers)} | ({"id": new_id(kind)} if rng.random() < 0.8 else {})
            case "onAbort":
                return {"signal": pick(self.signals), "id": new_id(kind, self.abort_listeners)}
            case "offAbort":
                return {"target": pick(self.abort_listeners)}
            case "inspectSignal":
                return {"signal": pick(self.signals), "id": new_id(kind)}
            case "sleep":
                return delay | signal | {"id": new_id(kind, self.base.promises)}
            case "nextImmediate":
                return signal | {"id": new_id(kind, self.base.promises)}
            case "nextEvent":
                return event | signal | {"id": new_id(kind, self.base.promises)}
            case "off" | "unregister":
                return {"target": pick(self.listeners)}
            case "removeAllListeners":
                return rng.choice([emitter, event, event])
            case "emit":
                return event | {"id": new_id(kind)}
            case "inspectEmitter" | "newListener":
                return emitter | {"id": new_id(kind)}
            case "throw" | "try":
                return {"id": new_id(kind)}
        return event | {"id": new_id(kind, self.listeners)}
