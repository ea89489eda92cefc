package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.group.internal.meeting.Card;
import io.hintio.group.internal.meeting.Rendezvous;
import io.hintio.group.internal.meeting.Visitor;
import io.hintio.group.internal.transport.Launcher;
import io.hintio.group.internal.transport.NetworkProvider;
import io.hintio.group.internal.transport.Transport;
import io.hintio.group.internal.transport.TransportProvider;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** Starts the members of each kind of group. */
public final class Members {
    /** The most ranks in one JVM. */
    public static final int MAX_IN_PROCESS = 65_536;

    private Members() {}

    public static Member solo(Supplier<Settings> settings) {
        return new Member(
                InProcessTransport.create(1).get(0),
                GroupSettings.TIMEOUT.defaultValue(),
                () -> new Hosts(List.of(GroupSettings.hostName(settings.get()))));
    }

    public static List<Member> inProcess(List<String> hostNames, Settings settings) {
        Duration timeout = GroupSettings.timeout(settings);
        Hosts hosts = new Hosts(hostNames);
        return InProcessTransport.create(hostNames.size()).stream()
                .map(transport -> configured(new Member(transport, timeout, () -> hosts), settings))
                .toList();
    }

    /** Blocks until every rank of the job has joined. */
    public static Member mpi(Optional<Launcher> launcher, Settings settings) {
        GroupSettings.timeout(settings);
        GroupSettings.hostName(settings);
        TransportProvider provider = ServiceLoader.load(TransportProvider.class, Members.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new HintIOException(
                        ErrorClass.CONFIGURATION, "an MPI group needs hintio-native-bridge on the class path"));
        Optional<String> library =
                Optional.of(settings.get(GroupSettings.MPI_LIBRARY)).filter(name -> !name.isEmpty());
        return over(
                provider.connect(launcher.map(it -> it.orOfSize(settings.get(GroupSettings.RANKS))), library),
                settings);
    }

    /** Blocks until every rank has passed its card to all others, and the ranks have reached each other over TCP. */
    public static Member connect(int rank, int size, Function<String, List<String>> allGather, Settings settings) {
        Duration timeout = GroupSettings.timeout(settings);
        GroupSettings.hostName(settings);
        NetworkProvider provider = ServiceLoader.load(NetworkProvider.class, Members.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new HintIOException(
                        ErrorClass.CONFIGURATION, "a group over TCP needs hintio-io-adapter on the class path"));
        NetworkProvider.Endpoint endpoint = provider.listen(ListenAddress.of(settings));
        Transport transport;
        try {
            Card own = Card.create(rank, size, endpoint.address());
            transport = endpoint.join(own.roster(allGather.apply(own.text())), timeout);
        } catch (Throwable failure) {
            endpoint.close();
            throw failure;
        }
        return over(transport, settings);
    }

    /** {@link #connect} through the directory of {@code HINTIO_RENDEZVOUS}. */
    public static Member rendezvous(Place place, Settings settings) {
        Rendezvous rendezvous = new Rendezvous(
                settings.get(GroupSettings.RENDEZVOUS),
                Visitor.create(place.job(), place.rank(), place.size(), GroupSettings.hostName(settings)),
                GroupSettings.timeout(settings));
        Member member = connect(place.rank(), place.size(), rendezvous::allGather, settings);
        rendezvous.tidyUp();
        return member;
    }

    /** Blocks until the ranks on this transport know each other's hosts. */
    private static Member over(Transport transport, Settings settings) {
        String host = GroupSettings.hostName(settings);
        Member member = configured(
                new Member(transport, GroupSettings.timeout(settings), () -> new Hosts(List.of())), settings);
        member.channel(Runnable::run)
                .collective(
                        "start of the group",
                        call -> call.allGather(host, Codec.STRING).doOnNext(names -> member.setHosts(new Hosts(names))))
                .onErrorResume(error -> Mono.fromFuture(transport.close(false)).then(Mono.error(error)))
                // An interrupt cancels the call, and the caller then has no group to close.
                .doOnCancel(() -> member.close(false, Runnable::run).subscribe())
                .block();
        return member;
    }

    private static Member configured(Member member, Settings settings) {
        member.hostShare().configure(settings);
        return member;
    }
}
