package io.phaseloop.examples;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import io.phaseloop.function.CheckedFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Gathers the loads of one drain into one call of a batch function, and remembers the answers.
 *
 * <p>Nobody calls {@code dispatch()}. The first load queues a microtask that queues a nextTick, which the loop runs
 * only once the microtask queue is empty. So loads at any depth of promise chains share a batch, and no timer,
 * immediate or I/O callback runs before it leaves.
 *
 * <p>Make a loader on any thread, then use it on one loop's.
 *
 * @param <K> the key
 * @param <V> the value
 */
public final class DataLoader<K, V> {
    private final CheckedFunction<List<K>, Promise<List<Settled<V>>>> fetch;
    private final Map<K, Promise<V>> cache = new HashMap<>();
    private int maxBatchSize = Integer.MAX_VALUE;
    private boolean caching = true;
    private Batch open = new Batch();

    private DataLoader(CheckedFunction<List<K>, Promise<List<Settled<V>>>> fetch) {
        this.fetch = Objects.requireNonNull(fetch, "fetch");
    }

    /** A loader whose batch function gives one value for each key, in the keys' order. */
    public static <K, V> DataLoader<K, V> of(CheckedFunction<List<K>, Promise<List<V>>> fetch) {
        Objects.requireNonNull(fetch, "fetch");
        return withOutcomes(keys -> fetch.apply(keys)
                .then(values ->
                        values.stream().<Settled<V>>map(Settled::fulfilled).toList()));
    }

    /** A loader whose batch function may fail single keys. Such a failure is cached; that of a whole batch is not. */
    public static <K, V> DataLoader<K, V> withOutcomes(CheckedFunction<List<K>, Promise<List<Settled<V>>>> fetch) {
        return new DataLoader<>(fetch);
    }

    /** Splits batches that would have more keys than this. */
    public DataLoader<K, V> maxBatchSize(int size) {
        if (size < 1) {
            throw new IllegalArgumentException("maxBatchSize() was given " + size + ". Pass at least 1.");
        }
        maxBatchSize = size;
        return this;
    }

    /** Fetches a key each time it is loaded, as a loader that outlives a request should. */
    public DataLoader<K, V> withoutCache() {
        caching = false;
        return clearAll();
    }

    /** The key's value, once its batch is back. */
    public Promise<V> load(K key) {
        Promise<V> cached = cache.get(Objects.requireNonNull(key, "key"));
        Resolvers<V> answer = Promise.withResolvers();
        Batch batch = batchWithRoom();
        if (cached != null) {
            // Answering with the batch keeps this caller in step with the others, so their next loads batch too.
            batch.cacheHits.add(() -> answer.adopt(cached));
        } else {
            batch.keys.add(key);
            batch.answers.add(answer);
            if (caching) {
                cache.put(key, answer.promise());
            }
        }
        return answer.promise();
    }

    /** The outcome of each key. It is never rejected. */
    public Promise<List<Settled<V>>> loadMany(List<K> keys) {
        return Promise.allSettled(keys.stream().map(this::load).toList());
    }

    /** Caches a value, unless the key has one. */
    public DataLoader<K, V> prime(K key, V value) {
        if (caching) {
            cache.putIfAbsent(key, Promise.resolve(value));
        }
        return this;
    }

    /** Forgets one key. */
    public DataLoader<K, V> clear(K key) {
        cache.remove(key);
        return this;
    }

    /** Forgets every key. */
    public DataLoader<K, V> clearAll() {
        cache.clear();
        return this;
    }

    private Batch batchWithRoom() {
        if (open.keys.size() >= maxBatchSize) {
            open = new Batch();
        }
        Batch batch = open;
        if (batch.keys.isEmpty() && batch.cacheHits.isEmpty()) {
            PhaseLoop loop = PhaseLoop.current();
            loop.queueMicrotask(() -> loop.nextTick(batch::dispatch));
        }
        return batch;
    }

    private final class Batch {
        final List<K> keys = new ArrayList<>();
        final List<Resolvers<V>> answers = new ArrayList<>();
        final List<Runnable> cacheHits = new ArrayList<>();

        void dispatch() {
            if (equals(open)) {
                open = new Batch();
            }
            if (keys.isEmpty()) {
                cacheHits.forEach(Runnable::run);
                return;
            }
            async(() -> {
                try {
                    deliver(await(fetch.apply(List.copyOf(keys))));
                } catch (Throwable reason) {
                    fail(reason);
                }
            });
        }

        private void deliver(List<Settled<V>> outcomes) {
            if (outcomes.size() != keys.size()) {
                throw new IllegalStateException("The batch function was given " + keys.size() + " key(s) and answered "
                        + outcomes.size() + ". Give one answer for each key, in the keys' order.");
            }
            cacheHits.forEach(Runnable::run);
            for (int i = 0; i < keys.size(); i++) {
                answers.get(i).settle(outcomes.get(i));
            }
        }

        private void fail(Throwable reason) {
            cacheHits.forEach(Runnable::run);
            for (int i = 0; i < keys.size(); i++) {
                cache.remove(keys.get(i), answers.get(i).promise());
                answers.get(i).reject(reason);
            }
        }
    }

    /** Follows three people to their managers' managers. Six loads take two calls. */
    public static void main(String[] args) {
        Map<String, String> managerOf =
                Map.of("ada", "grace", "alan", "grace", "edsger", "tony", "grace", "john", "tony", "john");
        PhaseLoop.run(loop -> {
            DataLoader<String, String> managers = DataLoader.of(names -> async(() -> {
                System.out.println("fetch " + names);
                await(loop.sleep(5));
                return names.stream().map(managerOf::get).toList();
            }));
            for (String name : List.of("ada", "alan", "edsger")) {
                async(() -> {
                    String manager = await(managers.load(name));
                    System.out.println(name + " works under " + await(managers.load(manager)));
                });
            }
        });
    }
}
