package io.phaseloop.spring.internal;

import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import io.phaseloop.test.PhaseLoopTest;
import io.phaseloop.test.SharedLoop;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.util.ClassUtils;

/** Makes the test kit's loop the bean of a Spring test that is also a {@link PhaseLoopTest}. */
final class TestLoopBeans implements ContextCustomizerFactory {
    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        // Spring asks this of every test, with or without the kit.
        boolean hasKit = ClassUtils.isPresent("io.phaseloop.test.SharedLoop", testClass.getClassLoader());
        return hasKit && Customizer.isWantedBy(testClass) ? new Customizer() : null;
    }

    /** A record, because tests share a context if their customizers are equal. */
    private record Customizer() implements ContextCustomizer {
        static boolean isWantedBy(Class<?> testClass) {
            return TestContextAnnotationUtils.hasAnnotation(testClass, PhaseLoopTest.class)
                    || !MethodIntrospector.selectMethods(testClass, (MethodIntrospector.MetadataLookup<PhaseLoopTest>)
                                    method -> AnnotatedElementUtils.findMergedAnnotation(method, PhaseLoopTest.class))
                            .isEmpty();
        }

        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration merged) {
            RootBeanDefinition shared = new RootBeanDefinition(
                    SharedLoop.class,
                    () -> SharedLoop.start(
                            context.getBeanProvider(LoopBuilder.class).getIfAvailable(PhaseLoop::builder)));
            RootBeanDefinition loop = new RootBeanDefinition(
                    PhaseLoop.class, () -> context.getBean(SharedLoop.class).loop());
            loop.setPrimary(true);
            loop.setDependsOn("sharedTestLoop");
            BeanDefinitionRegistry beans = (BeanDefinitionRegistry) context.getBeanFactory();
            beans.registerBeanDefinition("sharedTestLoop", shared);
            beans.registerBeanDefinition("testLoop", loop);
        }
    }
}
