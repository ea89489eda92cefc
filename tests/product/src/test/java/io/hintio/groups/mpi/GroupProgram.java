package io.hintio.groups.mpi;

import io.hintio.core.HintIOException;
import io.hintio.group.Group;
import io.hintio.group.Reduction;
import io.hintio.group.internal.Channel;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.group.internal.Member;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What each rank runs in {@link MpiGroupTest}. It prints what it saw, each line starting with its rank. */
final class GroupProgram {
    private static volatile int[] nothing;

    private GroupProgram() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (Group group = Group.world()) {
            try {
                switch (arguments[0]) {
                    case "healthy" -> healthy(group);
                    case "absent" -> absent(group);
                    default -> say(group, "joined");
                }
            } catch (HintIOException failure) {
                say(group, failure.errorClass() + " " + failure.getMessage());
                // A rank that exits without finalizing makes the launcher kill those that have yet to print.
                Thread.sleep(2000);
            }
        } catch (HintIOException failure) {
            System.out.println(failure.errorClass() + " " + failure.getMessage());
            Thread.sleep(2000);
        }
    }

    private static void healthy(Group group) throws InterruptedException {
        Channel channel = Member.of(group).channel(Runnable::run);
        say(group, "hosts " + group.hosts() + ", on node " + group.rankOnNode());
        say(group, "survived " + nullAccesses() + " null accesses");

        String large = String.valueOf(group.rank()).repeat(700_000);
        say(
                group,
                "gathered "
                        + channel.collective("gather", call -> call.allGather(large, Codec.STRING))
                                .flatMapIterable(texts -> texts)
                                .map(text -> text.chars().sum() / 700_000 - '0')
                                .collectList()
                                .block());
        say(
                group,
                "values " + group.broadcast(2, "of " + group.rank()).block() + ", "
                        + Arrays.toString(
                                group.allGather(group.exclusiveSum(2).block()).block()) + ", "
                        + group.allReduce(0.5, Reduction.SUM).block());
        say(
                group,
                "rounds intact "
                        + channel.collective("ring", GroupProgram::ring).block());

        try {
            channel.barrier(group.rank() == 1 ? "sync" : "close").block();
        } catch (HintIOException differing) {
            say(group, differing.errorClass().toString());
        }
        try {
            Group.mpi();
        } catch (HintIOException again) {
            say(group, again.getMessage());
        }
        long wakeUps = sleepsOfMpiThread();
        Thread.sleep(300);
        say(group, "sleeps while idle " + (sleepsOfMpiThread() > wakeUps));
    }

    /** Passes buffers of 0 bytes to 8 MiB to the next rank, 100 rounds at once. */
    private static Mono<Long> ring(CollectiveCall call) {
        int next = (call.rank() + 1) % call.size();
        int previous = (call.rank() + call.size() - 1) % call.size();
        return Flux.range(0, 100)
                .flatMap(round -> {
                    ByteBuffer expected = content(previous, round);
                    ByteBuffer target = ByteBuffer.allocateDirect(expected.remaining());
                    return Mono.when(
                                    call.receive(previous, round, target),
                                    call.send(next, round, content(call.rank(), round)))
                            .then(Mono.fromSupplier(() -> target.equals(expected)));
                })
                .filter(intact -> intact)
                .count();
    }

    private static ByteBuffer content(int rank, int round) {
        byte[] bytes = new byte[round < 25 ? (1 << round) / 2 : round];
        new Random(100L * rank + round).nextBytes(bytes);
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }

    /** The JVM catches each of these as SIGSEGV. */
    private static int nullAccesses() {
        int caught = 0;
        for (int i = 0; i < 1000; i++) {
            try {
                caught += nothing.length;
            } catch (NullPointerException expected) {
                caught++;
            }
        }
        return caught;
    }

    private static long sleepsOfMpiThread() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("hintio-mpi"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean()
                        .getThreadInfo(thread.getId())
                        .getWaitedCount())
                .sum();
    }

    private static void absent(Group group) throws InterruptedException {
        while (group.rank() == 1 && Member.of(group).brokenBy() == null) {
            Thread.sleep(20);
        }
        group.barrier().block();
    }

    private static void say(Group group, String text) {
        System.out.print(group.rank() + ": " + text + "\n");
    }
}
