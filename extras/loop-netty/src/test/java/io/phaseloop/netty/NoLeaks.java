package io.phaseloop.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a class whose tests leak a buffer. It leaks one of its own, to know that the detector has had its say. */
final class NoLeaks implements BeforeAllCallback, AfterAllCallback {
    private final List<String> reports = new CopyOnWriteArrayList<>();

    @Override
    public void beforeAll(ExtensionContext context) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        ByteBufUtil.setLeakListener((type, records) -> reports.add(records));
    }

    @Override
    public void afterAll(ExtensionContext context) throws InterruptedException {
        // Twice, because the first may be reported ahead of others that the same collection found.
        for (int round = 0; round < 2; round++) {
            String planted = UUID.randomUUID().toString();
            ByteBufAllocator.DEFAULT.buffer().touch(planted);
            while (!reports.removeIf(report -> report.contains(planted))) {
                if (Thread.interrupted()) {
                    throw new InterruptedException("The planted leak was never reported");
                }
                System.gc();
                ByteBufAllocator.DEFAULT.buffer().release();
            }
        }
        assertThat(reports).isEmpty();
    }
}
