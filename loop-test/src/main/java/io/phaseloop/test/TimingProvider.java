package io.phaseloop.test;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Feeds {@link ExploreRaces} its timings. JUnit runs each before it takes the next, as the search needs. */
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
            return Stream.of(invocation(context, Choices.replaying(options.replay())));
        }
        Search search =
                new Search(new Bounds(options.stallMillis(), options.maxRuns(), options.randomRuns(), options.seed()));
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(search, Spliterator.ORDERED), false)
                .map(choices -> invocation(context, choices))
                .onClose(() -> context.publishReportEntry("timings", search.coverage()));
    }

    private static TestTemplateInvocationContext invocation(ExtensionContext template, Choices choices) {
        template.getStore(PhaseLoopExtension.NAMESPACE).put(Choices.class, choices);
        return new TestTemplateInvocationContext() {
            @Override
            public String getDisplayName(int index) {
                return "[" + index + "] " + choices.title();
            }
        };
    }
}
