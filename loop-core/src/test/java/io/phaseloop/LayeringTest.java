package io.phaseloop;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class LayeringTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.phaseloop");

    @Test
    void packagesDependOneWay() {
        slices().matching("io.(**)").should().beFreeOfCycles().check(CORE);
    }

    @Test
    void loopKnowsNothingOfWhatIsBuiltOnIt() {
        noClasses()
                .that()
                .resideInAPackage("io.phaseloop")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.phaseloop.[spi|events|stream|net|fs|diagnostics]..")
                .check(CORE);
    }

    @Test
    void toolsKnowNothingOfTheLoop() {
        noClasses()
                .that()
                .resideInAnyPackage("io.phaseloop.internal", "io.phaseloop.function")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.phaseloop")
                .check(CORE);
    }
}
