package io.phaseloop.test;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Feeds {@link ExploreRaces} its timings. JUnit runs each before it takes the next, as the search needs.
 *
 * <p>To rerun one invocation, JUnit skips those before it, and then the search cannot find its timing. That comes from
 * the {@link LastFailure} instead.
 */
final class TimingProvider implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getElement(), ExploreRaces.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        ExploreRaces options = AnnotationSupport.findAnnotation(context.getElement(), ExploreRaces.class)
                .orElseThrow();
        if (!options.replay().isEmpty()) {
            return Stream.of(new Run(context, Choices.replaying(options.replay())));
        }
        Runs runs = new Runs(
                context, new Bounds(options.stallMillis(), options.maxRuns(), options.randomRuns(), options.seed()));
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(runs, Spliterator.ORDERED), false)
                .onClose(runs::report);
    }

    private static final class Runs implements Iterator<TestTemplateInvocationContext> {
        /** Skipping an invocation is cheap, but the bounds may allow billions. */
        private static final long MOST_SKIPPED = 100_000;

        private final ExtensionContext template;
        private final Search search;
        private final long mostRuns;
        private final LastFailure lastFailure;
        private final List<Run> made = new ArrayList<>();

        /** Null until JUnit has skipped an invocation. */
        private @Nullable List<String> remembered;

        Runs(ExtensionContext template, Bounds bounds) {
            this.template = template;
            this.search = new Search(bounds);
            this.mostRuns = Math.min((long) bounds.maxRuns() + bounds.randomRuns(), MOST_SKIPPED);
            this.lastFailure = new LastFailure(template.getUniqueId());
        }

        @Override
        public boolean hasNext() {
            if (remembered == null && !made.isEmpty() && !made.get(made.size() - 1).selected) {
                remembered = lastFailure.tokens();
            }
            if (remembered == null) {
                return search.hasNext();
            }
            // With nothing to go by, JUnit must still come to the invocation that it wants, for that to fail.
            Run last = made.get(made.size() - 1);
            return made.size() < remembered.size() || (made.size() < mostRuns && !awaitsNoMore(last));
        }

        private boolean awaitsNoMore(Run last) {
            return last.selected && last.choices == null;
        }

        @Override
        public TestTemplateInvocationContext next() {
            Choices choices = null;
            if (remembered == null) {
                choices = search.next();
            } else if (made.size() < remembered.size()) {
                choices = Choices.replaying(remembered.get(made.size()));
            }
            Run run = new Run(template, choices);
            made.add(run);
            return run;
        }

        void report() {
            if (remembered != null) {
                template.publishReportEntry("timings", "Not exhaustive: only the selected timings were tried.");
                return;
            }
            template.publishReportEntry("timings", search.coverage());
            if (made.stream().anyMatch(run -> run.failed)) {
                lastFailure.save(made.stream().map(Run::token).toList());
            }
        }
    }

    /** One invocation. It has no choices if its timing is unknown. */
    private static final class Run implements TestTemplateInvocationContext, BeforeEachCallback, TestWatcher {
        private final ExtensionContext template;
        private final @Nullable Choices choices;
        private boolean selected;
        private boolean failed;

        Run(ExtensionContext template, @Nullable Choices choices) {
            this.template = template;
            this.choices = choices;
        }

        String token() {
            return choices == null ? "" : choices.token();
        }

        @Override
        public String getDisplayName(int index) {
            return "[" + index + "] " + (choices == null ? "unknown timing" : choices.title());
        }

        /** JUnit asks only for an invocation that it is about to run. */
        @Override
        public List<Extension> getAdditionalExtensions() {
            selected = true;
            template.getStore(PhaseLoopExtension.NAMESPACE).put(Choices.class, choices);
            return List.of(this);
        }

        @Override
        public void beforeEach(ExtensionContext context) {
            if (choices == null) {
                throw new IllegalStateException("This invocation cannot run alone, because its timing follows from the"
                        + " runs before it, and this machine has no record of a failed search that had it. Run the"
                        + " whole method, or give the failure's token to @ExploreRaces(replay = ...).");
            }
        }

        @Override
        public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
            failed = true;
        }
    }
}
