package io.phaseloop.weaver.random;

import java.util.List;
import java.util.stream.Stream;

/**
 * What the code at one place in a random program may use.
 *
 * @param jumps the statements that leave a loop or a block around it. {@code #0} stands for a value
 * @param yielder the name of the generator's parameter, or null in a function
 * @param depth how much deeper statements may nest
 */
record Scope(List<Variable> variables, List<Text> jumps, String yielder, int depth) {
    enum ValueType {
        INT("int"),
        LONG("long"),
        DOUBLE("double"),
        FLOAT("float"),
        STRING("String"),
        BOX("Box");

        final String java;

        ValueType(String java) {
            this.java = java;
        }
    }

    record Variable(String name, ValueType type, boolean isFinal) {}

    Scope with(Variable variable) {
        return new Scope(Stream.concat(variables.stream(), Stream.of(variable)).toList(), jumps, yielder, depth);
    }

    Scope withJumps(Text... more) {
        return new Scope(
                variables, Stream.concat(jumps.stream(), Stream.of(more)).toList(), yielder, depth);
    }

    Scope withOnlyJump(Text jump) {
        return new Scope(variables, List.of(jump), yielder, depth);
    }

    Scope deeper() {
        return new Scope(variables, jumps, yielder, depth - 1);
    }

    /** The scope of a body that is written here, which can capture only what is final. */
    Scope ofBody(String bodysYielder) {
        return new Scope(
                variables.stream().filter(Variable::isFinal).toList(),
                List.of(Text.same(bodysYielder == null ? "return #0;" : "return;", "#0")),
                bodysYielder,
                depth - 1);
    }
}
