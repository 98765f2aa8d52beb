package io.phaseloop.weaver.random;

import static io.phaseloop.weaver.random.Text.each;
import static io.phaseloop.weaver.random.Text.same;

import io.phaseloop.weaver.random.Scope.ValueType;
import io.phaseloop.weaver.random.Scope.Variable;
import java.util.ArrayList;
import java.util.List;

/** Random expressions, with awaits among their operands. Numbers stay exact in both languages. */
final class Expressions {
    /** How to call each function and generator that has been declared. */
    final List<Text> functions = new ArrayList<>();

    final List<Text> generators = new ArrayList<>();

    private final Dice dice;
    private final Statements statements;

    Expressions(Dice dice, Statements statements) {
        this.dice = dice;
        this.statements = statements;
    }

    Text of(ValueType type, Scope scope, int size) {
        if (size <= 0) {
            return leaf(type, scope);
        }
        int rest = size - 1;
        return switch (dice.below(8)) {
            case 0, 1 -> type == ValueType.INT ? await(promise(scope, rest)) : awaitValue(type, scope, rest);
            case 2 -> same("(#0 ? #1 : #2)", condition(scope, rest), of(type, scope, rest), leaf(type, scope));
            default -> compound(type, scope, rest);
        };
    }

    Text number(Scope scope, int size) {
        return of(ValueType.INT, scope, size);
    }

    Text condition(Scope scope, int size) {
        return switch (size <= 0 ? 0 : dice.below(6)) {
            case 1 -> same("(#0 && #1)", condition(scope, size - 1), condition(scope, size - 1));
            case 2 -> same("(#0 || #1)", condition(scope, size - 1), condition(scope, size - 1));
            case 3 -> same("(#0 < #1)", of(ValueType.LONG, scope, size - 1), of(ValueType.DOUBLE, scope, size));
            default -> same("(small(#0) % #1 == 0)", number(scope, size), 2 + dice.below(2));
        };
    }

    Text promise(Scope scope, int size) {
        return switch (dice.below(12)) {
            case 0 -> same("failing(#0, #1)", dice.id(), number(scope, size));
            case 1 -> same("failingSoon(#0, #1)", dice.id(), number(scope, size));
            case 2, 3 -> functions.isEmpty() ? later(ValueType.INT, scope, size) : call(functions, scope, size);
            case 4 -> scope.depth() > 0 ? statements.asyncCall(scope) : later(ValueType.INT, scope, size);
            default -> later(ValueType.INT, scope, size);
        };
    }

    Text generator(Scope scope) {
        return generators.isEmpty() || (scope.depth() > 0 && dice.oneIn(5))
                ? statements.generatorCall(scope)
                : call(generators, scope, 1);
    }

    Text source(Scope scope) {
        return dice.oneIn(3) || (generators.isEmpty() && scope.depth() <= 0)
                ? same("counter(#0, #1, #2)", dice.id(), dice.below(4), dice.oneIn(4))
                : generator(scope);
    }

    Text call(List<Text> callees, Scope scope, int size) {
        return same("#0(#1, #2)", dice.pick(callees), number(scope, size), of(ValueType.LONG, scope, size - 1));
    }

    static Text await(Text promise) {
        return each("await(#0)", "(await #0)", promise);
    }

    /** The cast unboxes, so that {@code ==} and the conditional see a number. */
    private Text awaitValue(ValueType type, Scope scope, int size) {
        return each("((#0) #1)", "#1", type.java, await(later(type, scope, size)));
    }

    private Text later(ValueType type, Scope scope, int size) {
        String when = dice.pick(List.of("now", "now", "now", "soon", "afterTick", "afterImmediate"));
        return same("#0(#1)", when, of(type, scope, size));
    }

    private Text compound(ValueType type, Scope scope, int size) {
        return switch (type) {
            case INT -> compoundNumber(scope, size);
            case LONG ->
                each(
                        "(#0 % 1000 + 4294967296L * #1)",
                        "(#0 % 1000 + 4294967296 * #1)", of(type, scope, size), number(scope, size));
            case DOUBLE -> same("(0.5 + #0 % 64 - #1)", of(type, scope, size), of(ValueType.FLOAT, scope, size));
            case FLOAT -> each("(0.25f * #0)", "(0.25 * #0)", number(scope, size));
            case STRING -> same("(#0 + #1 + \"s\")", leaf(type, scope), number(scope, size));
            case BOX -> box(scope, size);
        };
    }

    private Text box(Scope scope, int size) {
        return same(
                "new Box(#0, #1, #2)",
                number(scope, size),
                of(ValueType.LONG, scope, size - 1),
                of(ValueType.BOX, scope, size));
    }

    private Text compoundNumber(Scope scope, int size) {
        return switch (dice.below(9)) {
            case 0 ->
                same(
                        "mix(#0, #1, #2, #3, #4)",
                        number(scope, size - 1),
                        of(ValueType.LONG, scope, size - 1),
                        of(ValueType.DOUBLE, scope, size),
                        of(ValueType.STRING, scope, size - 1),
                        of(ValueType.BOX, scope, size));
            case 1 -> same("#0.value", box(scope, size));
            case 2 ->
                each(
                        "(new int[] {#0, #1})[#2]",
                        "[#0, #1][#2]",
                        number(scope, size),
                        number(scope, size),
                        dice.below(2));
            case 3 -> same("small(cells[cell(#0)] += #1)", number(scope, size - 1), number(scope, size));
            case 4 -> same("small(shared += #0)", number(scope, size));
            case 5 ->
                each(
                        "(switch (cell(#0)) { case 0 -> #1; default -> #2; })",
                        "(cell(#0) == 0 ? #1 : #2)",
                        number(scope, size),
                        number(scope, size),
                        number(scope, size - 1));
            case 6 -> same("note(#0, #1)", dice.id(), number(scope, size));
            default -> same("small(#0 - #1)", assignmentOrLeaf(scope, size), number(scope, size));
        };
    }

    private Text assignmentOrLeaf(Scope scope, int size) {
        List<Variable> mutable = scope.variables().stream()
                .filter(variable -> variable.type() == ValueType.INT && !variable.isFinal())
                .toList();
        if (mutable.isEmpty()) {
            return leaf(ValueType.INT, scope);
        }
        String name = dice.pick(mutable).name();
        return dice.oneIn(2) ? same("#0++", name) : same("(#0 += #1)", name, number(scope, size));
    }

    private Text leaf(ValueType type, Scope scope) {
        List<Variable> known = scope.variables().stream()
                .filter(variable -> variable.type() == type)
                .toList();
        if (!known.isEmpty() && !dice.oneIn(5)) {
            return same(dice.pick(known).name());
        }
        return switch (type) {
            case INT -> same("#0", dice.below(10));
            case LONG -> each("#0L", "#0", 5_000_000_000L + dice.below(10));
            case DOUBLE -> same("#0.5", dice.below(10));
            case FLOAT -> each("#0.25f", "#0.25", dice.below(10));
            case STRING -> same("\"t\"");
            case BOX -> each("((Box) null)", "null");
        };
    }
}
