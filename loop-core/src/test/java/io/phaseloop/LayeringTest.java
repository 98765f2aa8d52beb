package io.phaseloop;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.phaseloop.internal.bridge.Bridges;
import io.phaseloop.internal.engine.Engine;
import io.phaseloop.spi.AbortWatch;
import io.phaseloop.spi.DemandRelay;
import io.phaseloop.spi.LibraryCode;
import io.phaseloop.spi.PromiseSink;
import io.phaseloop.spi.Relay;
import io.phaseloop.spi.Task;
import io.phaseloop.spi.Worker;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the direction of every dependency in the map of CONTRIBUTING.md. */
class LayeringTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.phaseloop");

    /** Each may use those before it. */
    private static final List<String> MACHINERY = packages(
            "function",
            "internal",
            "internal.thread",
            "internal.run",
            "internal.timer",
            "internal.phase",
            "internal.bridge",
            "internal.closing",
            "internal.watchdog",
            "internal.engine");

    /** Built on the faces and the ports. Each may use those before it. */
    private static final List<String> EXTENSIONS = packages(
            "async", "async.woven", "events", "stream", "stream.internal", "net", "fs", "spi.events", "diagnostics");

    /** The classes of the root package that applications enter the machinery by. The others are its vocabulary. */
    private static final DescribedPredicate<JavaClass> FACES = belongToAnyOf(
            PhaseLoop.class,
            LoopBuilder.class,
            LoopDriver.class,
            PhaseScheduler.class,
            Realm.class,
            Promise.class,
            Resolvers.class,
            AbortSignal.class,
            AbortController.class);

    /** The classes of {@code spi} that are built on the ports. The others are what the machinery implements. */
    private static final DescribedPredicate<JavaClass> ADAPTER_PARTS = belongToAnyOf(
            Worker.class, Task.class, Relay.class, DemandRelay.class, PromiseSink.class, AbortWatch.class);

    @Test
    void everyPackageHasItsPlace() {
        assertThat(CORE.stream().map(JavaClass::getPackageName).distinct())
                .isSubsetOf(Stream.of(MACHINERY, EXTENSIONS, List.of("io.phaseloop", "io.phaseloop.spi"))
                        .flatMap(List::stream)
                        .toList());
    }

    @Test
    void eachLayerUsesOnlyThoseBeforeIt() {
        List<String> layers =
                Stream.concat(MACHINERY.stream(), EXTENSIONS.stream()).toList();
        for (int i = 1; i < layers.size(); i++) {
            forbid(resideInAPackage(layers.get(i - 1)), in(layers.subList(i, layers.size())));
        }
    }

    @Test
    void toolsKnowNothingOfTheLoop() {
        forbid(
                in(MACHINERY.subList(0, 2)),
                resideInAnyPackage("io.phaseloop", "io.phaseloop.spi")
                        .and(DescribedPredicate.not(belongToAnyOf(LibraryCode.class))));
    }

    @Test
    void onlyBridgesCallAFaceFromBelow() {
        noClasses()
                .that(in(MACHINERY))
                .and()
                .resideOutsideOfPackage(Bridges.class.getPackageName())
                .should()
                .accessTargetWhere(JavaAccess.Predicates.target(owner(FACES)))
                .check(CORE);
    }

    @Test
    void loopKnowsNothingOfWhatIsBuiltOnIt() {
        forbid(in(MACHINERY).or(FACES), ADAPTER_PARTS.or(in(EXTENSIONS)));
    }

    @Test
    void extensionsUseThePortsAndNotTheMachinery() {
        forbid(in(EXTENSIONS).or(ADAPTER_PARTS), in(MACHINERY.subList(2, MACHINERY.size())));
    }

    @Test
    void onlyFacesTakePartsFromTheEngine() {
        forbid(
                DescribedPredicate.not(resideInAPackage(Engine.class.getPackageName())
                        .or(belongToAnyOf(PhaseLoop.class, LoopBuilder.class, LoopDriver.class, Realm.class))),
                belongToAnyOf(Engine.class));
    }

    private static void forbid(DescribedPredicate<JavaClass> users, DescribedPredicate<JavaClass> used) {
        noClasses()
                .that(users)
                .should()
                .dependOnClassesThat(used)
                .allowEmptyShould(true)
                .check(CORE);
    }

    private static DescribedPredicate<JavaClass> in(List<String> packages) {
        return resideInAnyPackage(packages.toArray(String[]::new));
    }

    private static List<String> packages(String... names) {
        return Stream.of(names).map(name -> "io.phaseloop." + name).toList();
    }
}
