package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.group.internal.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One rank of a group: its channels and the messages between them and the transport. The public methods may be called
 * from any thread. The others, and the classes that they serve, run only inside {@link #execute}.
 */
public final class Member {
    static final long GROUP_CHANNEL = -1;
    static final long CLOSING_CHANNEL = -2;

    /**
     * How long to wait for transfers after the group breaks. Live ranks end theirs at once, so a transfer that takes
     * longer has a dead peer.
     */
    private static final Duration TRANSFER_GRACE = Duration.ofSeconds(2);

    private final Transport transport;
    private final Executor state = new SerialExecutor(this::failed);
    private final Tree firstTree;
    private final HostShare hostShare;
    private final BulkTransfers bulk;
    private final Watchdog watchdog;
    private final Standstill standstill;
    private final ChannelState groupChannel = new ChannelState(this, GROUP_CHANNEL);
    private final ChannelState closingChannel = new ChannelState(this, CLOSING_CHANNEL);
    private final Map<Long, ChannelState> channels = new HashMap<>();
    private final List<Reply<Void>> awaitingRest = new ArrayList<>();
    private volatile Supplier<Hosts> hosts;
    private volatile Tree tree;
    private volatile Info info = Info.empty();
    private volatile @Nullable HintIOException brokenBy;
    private int work;
    private boolean closed;

    /** Until {@link #setHosts}, the hosts may be an empty list. */
    Member(Transport transport, Duration timeout, Supplier<Hosts> hosts) {
        this.transport = transport;
        this.hosts = hosts;
        this.firstTree = transport.size() == 1 || hosts.get().count() == 0
                ? Tree.of(transport.rank(), transport.size())
                : Tree.of(transport.rank(), hosts.get());
        this.tree = firstTree;
        this.hostShare = new HostShare(transport instanceof InProcessTransport);
        this.bulk = new BulkTransfers(transport, state);
        this.watchdog = new Watchdog(this, timeout);
        this.standstill = new Standstill(this, timeout);
        channels.put(GROUP_CHANNEL, groupChannel);
        channels.put(CLOSING_CHANNEL, closingChannel);
        transport.listen(new Transport.Listener() {
            @Override
            public void received(int from, byte[] message) {
                execute(() -> Member.this.received(from, message));
            }

            @Override
            public void failed(HintIOException cause) {
                execute(() -> Member.this.failed(cause));
            }

            @Override
            public void alive(int rank) {
                execute(() -> watchdog.alive(rank));
            }

            @Override
            public void left(int rank) {
                execute(() -> {
                    watchdog.left(rank);
                    standstill.left(rank);
                });
            }

            @Override
            public void lost(int rank, String what) {
                execute(() -> {
                    standstill.lost(rank);
                    breakGroup(describe(rank) + " " + what);
                });
            }
        });
    }

    /** The rank behind a {@code Group}. */
    public static Member of(MemberHandle group) {
        return group.member;
    }

    public int rank() {
        return transport.rank();
    }

    public int size() {
        return transport.size();
    }

    public Hosts hosts() {
        return hosts.get();
    }

    public Info info() {
        return info;
    }

    /** Overwrites the named hints, on all ranks or on none. */
    public Mono<Void> setInfo(Info changes, Executor loop) {
        return channel(loop).collective("setInfo on the group", call -> {
            MergedHints.validate(changes);
            Info next = MergedHints.overwrite(info, changes);
            call.onSuccess(() -> info = next);
            return Mono.empty();
        });
    }

    /** The group's own channel, whose collective calls include the opens of files. It signals on the given loop. */
    public Channel channel(Executor loop) {
        return new Channel(this, groupChannel, loop);
    }

    /**
     * Refuses new calls and closes the transport.
     *
     * @param together whether to wait for the calls in flight and for the other ranks, as {@code MPI_Finalize} needs
     */
    public Mono<Void> close(boolean together, Executor loop) {
        Mono<Void> rest = Reply.from(this, loop, reply -> {
            closed = true;
            hostShare.close();
            if (together) {
                awaitingRest.add(reply);
                signalRest();
            } else {
                reply.success(null);
            }
        });
        Mono<Void> meeting =
                together ? new Channel(this, closingChannel, loop).barrier("close of the group") : Mono.empty();
        return rest.then(meeting)
                .thenReturn(together)
                .onErrorReturn(false)
                .delayUntil(met -> Reply.<Void>from(this, loop, reply -> {
                    standstill.close();
                    reply.success(null);
                }))
                .flatMap(met -> Mono.fromFuture(transport.close(met)));
    }

    /**
     * Breaks the group because this rank will not finish a call. {@code what} is the rest of a sentence about the rank.
     */
    public void giveUp(String what) {
        execute(() -> breakGroup(describe(rank()) + " " + what));
    }

    /** Called within the group's first call, so that every rank has the new tree before any rank begins the second. */
    void setHosts(Hosts gathered) {
        hosts = () -> gathered;
        tree = Tree.of(rank(), gathered);
    }

    void execute(Runnable task) {
        state.execute(task);
    }

    void schedule(Duration delay, Runnable task) {
        CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, state)
                .execute(task);
    }

    Tree tree(long channel, long sequence) {
        return channel == GROUP_CHANNEL && sequence == 0 ? firstTree : tree;
    }

    HostShare hostShare() {
        return hostShare;
    }

    Standstill standstill() {
        return standstill;
    }

    BulkTransfers bulk() {
        return bulk;
    }

    List<ChannelState> channels() {
        return List.copyOf(channels.values());
    }

    void add(ChannelState channel) {
        channels.put(channel.id(), channel);
    }

    void remove(ChannelState channel) {
        channels.remove(channel.id());
    }

    void send(int to, Message message) {
        send(to, message.encode());
    }

    void send(int to, byte[] message) {
        transport.send(to, message);
    }

    /** Why no new call or request can start on the channel, or null if one can. */
    @Nullable
    HintIOException refusal(ChannelState channel) {
        if (brokenBy != null) {
            return brokenBy;
        }
        if (closed && channel.id() != CLOSING_CHANNEL) {
            return new HintIOException(ErrorClass.CLOSED, "the group is closed");
        }
        return channel.refusal();
    }

    void workStarted() {
        if (work++ == 0 && size() > 1) {
            transport.expecting(true);
            watchdog.start();
        }
    }

    void workEnded() {
        if (--work == 0) {
            transport.expecting(false);
            signalRest();
        }
    }

    boolean isWorking() {
        return work > 0;
    }

    /** What broke the group, if anything has. */
    public @Nullable HintIOException brokenBy() {
        return brokenBy;
    }

    String describe(int rank) {
        List<String> names = hosts().names();
        return "rank " + rank + (rank < names.size() ? " on " + names.get(rank) : "");
    }

    /** Ends the group for good, here and on every rank that can still be told. */
    void breakGroup(String reason) {
        if (brokenBy != null) {
            return;
        }
        byte[] notice = new Message(Message.Type.BREAK, 0, 0, 0, MessageWriter.encode(reason, Codec.STRING)).encode();
        ranksToTellOfABreak().forEach(other -> send(other, notice));
        HintIOException cause = new HintIOException(ErrorClass.GROUP_BROKEN, reason);
        brokenBy = cause;
        channels().forEach(channel -> channel.broken(cause));
        transport.recall(() -> execute(() -> channels().forEach(channel -> channel.endTransfers(cause, true))));
        schedule(TRANSFER_GRACE, () -> channels().forEach(channel -> channel.endTransfers(cause, false)));
    }

    /**
     * The ranks whose distance from this one is a power of two. Each of them tells its own such ranks in turn. So the
     * news gets past dead ranks and cut links, and no rank has to connect to all the others.
     */
    private Set<Integer> ranksToTellOfABreak() {
        Set<Integer> ranks = new TreeSet<>();
        for (int distance = 1; distance < size(); distance *= 2) {
            ranks.add(Math.floorMod(rank() + distance, size()));
            ranks.add(Math.floorMod(rank() - distance, size()));
        }
        return ranks;
    }

    private void failed(Throwable cause) {
        breakGroup(Failure.onRank(rank(), cause).reason());
    }

    private void signalRest() {
        if (work == 0) {
            awaitingRest.forEach(reply -> reply.success(null));
            awaitingRest.clear();
        }
    }

    private void received(int from, byte[] encoded) {
        try {
            dispatch(from, Message.decode(encoded), encoded);
        } catch (HintIOException e) {
            breakGroup(describe(from) + " sent a " + e.reason());
        }
    }

    private void dispatch(int from, Message message, byte[] encoded) {
        ChannelState channel = channels.get(message.channel());
        Message.Type type = message.type();
        standstill.heard(from, message);
        if (type == Message.Type.BREAK) {
            breakGroup(MessageReader.decode(message.payload(), Codec.STRING));
        } else if (type == Message.Type.PROBE) {
            Message.Type absent = closed ? Message.Type.CLOSED : Message.Type.IDLE;
            Message progress = channel == null ? null : channel.progress();
            send(from, progress != null ? progress : new Message(absent, message.channel(), 0, 0, Message.EMPTY));
        } else if (channel == null && type == Message.Type.REQUEST) {
            new Requests(this, message.channel()).received(from, message);
        } else if (channel == null) {
            bulk.discard(from, message);
        } else if (type == Message.Type.IDLE || type == Message.Type.CLOSED) {
            watchdog.absent(channel, from, type == Message.Type.CLOSED);
        } else {
            watchdog.progressed(channel.id(), from);
            switch (type) {
                case BUSY -> {}
                case REQUEST, ANSWER, REFUSAL -> channel.requests().received(from, message);
                default -> channel.received(from, message, encoded);
            }
        }
    }
}
