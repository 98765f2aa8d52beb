package io.phaseloop.weaver;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A class has an await that cannot work. The message gives each fault with its line. */
public final class WeavingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Problem> problems;

    WeavingException(int line, String message) {
        this(List.of(new Problem(line, message)));
    }

    WeavingException(List<Problem> problems) {
        super(problems.stream()
                .map(problem -> "line " + problem.line() + ": " + problem.message())
                .collect(joining("\n")));
        this.problems = problems;
    }

    List<Problem> problems() {
        return problems;
    }

    /** The line is 0 where the class file gives none. */
    record Problem(int line, String message) {}
}
