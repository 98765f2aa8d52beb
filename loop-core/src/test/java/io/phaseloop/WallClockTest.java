package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A test cannot set the machine's clock, so this shows that a jump has nothing to act on. */
class WallClockTest {
    private static final Pattern READS_THE_WALL_CLOCK = Pattern.compile(
            ".*((System|LoopClock)\\.currentTimeMillis|java\\.time\\..*\\.(now|system\\w*)|java\\.util\\.(Date|Timer)\\..*"
                    + "|\\.(park|await)Until)\\(.*");

    @Test
    void onlyTimestampsReadTheWallClock() {
        assertThat(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.phaseloop"))
                .flatExtracting(type -> type.getAccessesFromSelf())
                .filteredOn(access -> READS_THE_WALL_CLOCK
                        .matcher(access.getTarget().getFullName())
                        .matches())
                .extracting(JavaAccess::getOrigin)
                .extracting(origin -> origin.getOwner().getSimpleName() + "." + origin.getName())
                .containsOnly("SystemClock.currentTimeMillis", "VirtualClock.currentTimeMillis");
    }
}
