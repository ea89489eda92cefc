package io.hintio.testing;

import io.hintio.core.Settings;
import io.hintio.group.Group;
import io.hintio.group.internal.Member;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import reactor.core.publisher.Mono;

/** Ranks in this JVM that talk over TCP on loopback. As an extension, it closes them after each test. */
public final class TcpGroups implements AfterEachCallback, AutoCloseable {
    private final List<Group> opened = new CopyOnWriteArrayList<>();

    public static Settings onLoopback(Settings settings) {
        return settings.with("HINTIO_GROUP_ADDRESS", "127.0.0.1");
    }

    /** An engine's {@code allGather} for so many threads. */
    public static Function<String, List<String>> allGather(int size) {
        List<String> strings = new CopyOnWriteArrayList<>();
        CompletableFuture<List<String>> all = new CompletableFuture<>();
        return own -> {
            strings.add(own);
            if (strings.size() == size) {
                all.complete(strings);
            }
            return await(all);
        };
    }

    public static <T> T await(CompletableFuture<T> future) {
        return future.orTimeout(2 * Eventually.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    /** As {@link Group#inProcess(List, Settings)}, through {@link Group#connect}. */
    public List<Group> connect(List<String> hosts, Settings settings) {
        Function<String, List<String>> allGather = allGather(hosts.size());
        return join(
                hosts.size(),
                rank -> Group.connect(
                        rank, hosts.size(), allGather, onLoopback(settings).with("HINTIO_HOSTNAME", hosts.get(rank))));
    }

    /** Runs each rank's factory on a thread of its own, and waits for all. */
    public List<Group> join(int size, IntFunction<Group> factory) {
        return start(size, factory).stream().map(TcpGroups::await).toList();
    }

    /** The same without waiting. */
    public List<CompletableFuture<Group>> start(int size, IntFunction<Group> factory) {
        return IntStream.range(0, size)
                .mapToObj(rank -> CompletableFuture.supplyAsync(
                        () -> {
                            Group group = factory.apply(rank);
                            opened.add(group);
                            return group;
                        },
                        task -> new Thread(task, "rank-" + rank).start()))
                .toList();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    /** Breaks the groups first, since a test may have left calls that would never end. */
    @Override
    public void close() {
        opened.forEach(group -> Member.of(group).giveUp("has come to the end of its test"));
        Mono.when(opened.stream().map(Group::closeAsync).toList()).block(Eventually.PATIENCE);
        opened.clear();
    }
}
