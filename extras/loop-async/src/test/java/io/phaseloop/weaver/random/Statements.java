package io.phaseloop.weaver.random;

import static io.phaseloop.weaver.random.Expressions.await;
import static io.phaseloop.weaver.random.Text.each;
import static io.phaseloop.weaver.random.Text.same;

import io.phaseloop.weaver.random.Scope.ValueType;
import io.phaseloop.weaver.random.Scope.Variable;
import java.util.List;

/** Random statements and bodies. Every loop is bounded, and Java finds every statement reachable. */
final class Statements {
    final Expressions expressions;
    private final Dice dice;

    Statements(Dice dice) {
        this.dice = dice;
        this.expressions = new Expressions(dice, this);
    }

    Text asyncCall(Scope outer) {
        Scope scope = outer.ofBody(null);
        if (dice.oneIn(5)) {
            Scope composing = scope.withOnlyJump(same("return now(#0);", "#0"));
            return each(
                    "Async.<Integer>asyncCompose(() -> {\n#0return #1;\n})",
                    "(async () => {\n#0return #1;\n})()",
                    block(composing),
                    expressions.promise(scope, 1));
        }
        return each(
                "Async.<Integer>async(() -> {\n#0return #1;\n})",
                "(async () => {\n#0return #1;\n})()",
                block(scope),
                expressions.number(scope, 2));
    }

    Text generatorCall(Scope outer) {
        Scope scope = outer.ofBody(dice.name("out"));
        return each(
                "Async.<Integer>generator(#0 -> {\n#1#2})",
                "(async function* () {\n#1#2})()",
                scope.yielder(),
                block(scope),
                yielding(scope));
    }

    /** Its variables are read at the end, or else are dead. */
    private Text block(Scope outer) {
        Scope scope = outer;
        Text text = Text.NONE;
        Text reads = Text.NONE;
        for (int count = 1 + dice.below(2); count > 0; count--) {
            if (dice.oneIn(2)) {
                Variable variable = new Variable(dice.name("v"), dice.pick(List.of(ValueType.values())), dice.oneIn(3));
                text = text.then(declaration(variable, scope));
                scope = scope.with(variable);
                reads = dice.oneIn(3) ? reads : reads.then(read(variable));
            }
            text = text.then(scope.depth() > 0 && !dice.oneIn(4) ? compound(scope.deeper()) : simple(scope));
        }
        return text.then(reads);
    }

    /** May end with a jump, so that a loop has no way back to its head. */
    private Text openBlock(Scope scope) {
        return dice.oneIn(4) ? block(scope).then(jump(scope)) : block(scope);
    }

    private Text declaration(Variable variable, Scope scope) {
        Text value = expressions.of(variable.type(), scope, dice.below(3));
        return dice.oneIn(5)
                ? each(
                        "#0 #1;\n#2#1 = #3;\n",
                        "let #1;\n#2#1 = #3;\n",
                        variable.type().java,
                        variable.name(),
                        simple(scope),
                        value)
                : each("#0 #1 = #2;\n", "let #1 = #2;\n", variable.type().java, variable.name(), value);
    }

    private Text read(Variable variable) {
        String form = switch (variable.type()) {
            case INT, LONG, STRING -> "#1";
            case DOUBLE, FLOAT -> "small(4 * #1)";
            case BOX -> "(#1 == null ? -1 : #1.value)";
        };
        return same("log(\"#0=\" + " + form + ");\n", dice.id(), variable.name());
    }

    private Text simple(Scope scope) {
        if (scope.yielder() != null && dice.oneIn(2)) {
            return yielding(scope);
        }
        return switch (dice.below(10)) {
            case 0 -> each("await(null);\n", "await null;\n");
            case 1, 2, 3 -> same("if (#0) #1", expressions.condition(scope, 1), jump(scope));
            case 4 -> same("watch(#0, #1);\n", dice.id(), expressions.promise(scope, 1));
            case 5, 6 -> assignment(scope);
            default -> same("note(#0, #1);\n", dice.id(), expressions.number(scope, 3));
        };
    }

    private Text assignment(Scope scope) {
        List<Variable> mutable =
                scope.variables().stream().filter(known -> !known.isFinal()).toList();
        if (mutable.isEmpty()) {
            return same("#0;\n", await(expressions.promise(scope, 1)));
        }
        Variable variable = dice.pick(mutable);
        return same("#0 = #1;\n", variable.name(), expressions.of(variable.type(), scope, 2));
    }

    private Text yielding(Scope scope) {
        return switch (dice.below(5)) {
            case 0 -> each("#0.yieldCompose(#1);\n", "yield #1;\n", scope.yielder(), expressions.promise(scope, 1));
            case 1 -> each("#0.yieldAll(#1);\n", "yield* #1;\n", scope.yielder(), expressions.source(scope.deeper()));
            default -> each("#0.yield(#1);\n", "yield #1;\n", scope.yielder(), expressions.number(scope, 1));
        };
    }

    private Text jump(Scope scope) {
        Text jump = dice.oneIn(5) ? same("throw boom(#0);", dice.id()) : dice.pick(scope.jumps());
        return each(jump.java() + "\n", jump.js() + "\n", expressions.number(scope, 1));
    }

    private Text compound(Scope scope) {
        return switch (dice.below(14)) {
            case 0 ->
                same("if (#0) {\n#1} else {\n#2}\n", expressions.condition(scope, 2), openBlock(scope), block(scope));
            case 1 -> countedLoop(scope);
            case 2, 3, 4 -> forAwait(scope);
            case 5, 6, 7, 8 -> tryStatement(scope);
            case 9 -> tryWithResource(scope);
            case 10 -> switchStatement(scope);
            case 11 -> switchExpression(scope);
            case 12 -> driveByHand(scope);
            default -> labelledBlock(scope);
        };
    }

    private Text labelledBlock(Scope scope) {
        String label = dice.name("block");
        return same("#0: {\n#1}\n", label, block(scope.withJumps(same("break #0;", label))));
    }

    private Scope inLoop(Scope scope, String label) {
        return scope.withJumps(same("break #0;", label), same("continue #0;", label));
    }

    private Text countedLoop(Scope scope) {
        String label = dice.name("loop");
        String turn = dice.name("i");
        Scope inside = inLoop(scope, label);
        return switch (dice.below(3)) {
            case 0 ->
                each(
                        "#0: for (int #1 = 0; #1 < 2; #1 += await(now(1))) {\n#2}\n",
                        "#0: for (let #1 = 0; #1 < 2; #1 += await now(1)) {\n#2}\n",
                        label,
                        turn,
                        openBlock(inside));
            case 1 ->
                each(
                        "int #1 = 0;\n#0: do {\n#2} while (++#1 < await(soon(2)));\n",
                        "let #1 = 0;\n#0: do {\n#2} while (++#1 < await soon(2));\n",
                        label,
                        turn,
                        block(inside));
            default ->
                each(
                        "#0: for (int #1 : java.util.List.of(3, 4)) {\n#2}\n",
                        "#0: for (let #1 of [3, 4]) {\n#2}\n",
                        label,
                        turn,
                        openBlock(inside.with(new Variable(turn, ValueType.INT, true))));
        };
    }

    private Text forAwait(Scope scope) {
        String label = dice.name("loop");
        String value = dice.name("x");
        boolean ofEvents = dice.oneIn(6);
        return each(
                "#0: for (int #1 : forAwait(#2)) {\nlog(\"#1=\" + #1);\n#3}\n",
                "#0: for await (let " + (ofEvents ? "[#1]" : "#1") + " of #2) {\nlog(\"#1=\" + #1);\n#3}\n",
                label,
                value,
                ofEvents ? same("emitted(#0, #1)", dice.id(), dice.oneIn(2)) : expressions.source(scope),
                openBlock(inLoop(scope, label).with(new Variable(value, ValueType.INT, true))));
    }

    private Text tryStatement(Scope scope) {
        int shape = dice.below(3);
        Text text = same("try {\n#0}", shape == 0 ? block(scope) : openBlock(scope));
        if (shape > 0) {
            text = text.then(each(
                    " catch (#0 #1) {\nlog(\"#1!\" + describe(#1));\n#2}",
                    " catch (#1) {\nlog(\"#1!\" + describe(#1));\n#2}",
                    dice.pick(List.of("Exception", "Throwable", "Boom", "Boom | Error")),
                    dice.name("e"),
                    dice.oneIn(2) ? Text.NONE : block(scope.deeper())));
        }
        // The compiler copies a finally block to each exit, so a large one would outgrow a method.
        return text.then(
                shape < 2
                        ? same(" finally {\nlog(\"finally#0\");\n#1}\n", dice.id(), block(scope.deeper()))
                        : same("\n"));
    }

    private Text tryWithResource(Scope scope) {
        return each(
                "try (Resource r#0 = new Resource(#0, #1)) {\n#2}\n",
                """
                { const r#0 = new Resource(#0, #1); let failed#0 = false;
                try {
                #2} catch (e) { failed#0 = true; throw e; }
                finally { try { r#0.close(); } catch (e) { if (!failed#0) throw e; } } }
                """,
                dice.id(),
                expressions.condition(scope, 1),
                block(scope));
    }

    private Text switchStatement(Scope scope) {
        return same(
                "switch (cell(#0) * #1) {\ncase 0: {\n#2}\ncase #1: {\n#3}\nbreak;\ndefault: #4}\n",
                expressions.number(scope, 1),
                dice.pick(List.of(1, 1000)),
                simple(scope),
                block(scope),
                jump(scope));
    }

    /**
     * Statements with operands beneath them, among them an unconstructed object. None is a long or a double, on which
     * javac 17 itself crashes. JavaScript needs variables.
     */
    private Text switchExpression(Scope scope) {
        int id = dice.id();
        Scope inside = scope.withOnlyJump(each("yield +#1;", "{ s#0 = #1; break switch#0; }", id, "#0"));
        return each(
                """
                note(#0, small(#1 - (#2 + new Box(switch (cell(#3)) {
                case 0 -> 1;
                default -> {
                #4yield +#5;
                }
                }, 2L, null).value)));
                """,
                """
                { const a#0 = #1, b#0 = #2; let s#0 = 1;
                switch#0: if (cell(#3) != 0) {
                #4s#0 = #5;
                }
                note(#0, small(a#0 - (b#0 + new Box(s#0, 2, null).value))); }
                """,
                id,
                expressions.number(scope, 1),
                expressions.of(ValueType.FLOAT, scope, 1),
                expressions.number(scope, 1),
                dice.oneIn(2) ? forAwait(inside) : tryStatement(inside),
                expressions.number(scope, 1));
    }

    /** Requests that queue up, and that come at every stage of a generator's life. */
    Text driveByHand(Scope scope) {
        String name = dice.name("g");
        Text text = each("var #0 = #1;\n", "const #0 = #1;\n", name, expressions.generator(scope));
        for (int count = 2 + dice.below(4); count > 0; count--) {
            Text request = switch (dice.below(6)) {
                case 0 -> each("#0.close()", "#0.return()", name);
                case 1 -> each("#0.fail(new Boom(\"injected\"))", "#0.throw(new Error('injected'))", name);
                default -> same("#0.next()", name);
            };
            text = text.then(
                    dice.oneIn(3) ? same("#0;\n", await(request)) : same("watchNext(#0, #1);\n", dice.id(), request));
        }
        return text;
    }
}
