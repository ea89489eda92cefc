package io.hintio.internal.partner;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.devices.Device;
import io.hintio.core.internal.devices.HostName;
import io.hintio.core.internal.devices.PairMap;
import io.hintio.core.internal.text.Logs;
import io.hintio.group.internal.Channel;
import io.hintio.internal.reactive.Adapter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The device of one rank, and the means to reach its partners. */
record LocalDevice(Device device, PairMap pairs, Storage storage) {
    /** The device's partners. Those on other hosts can be reached only through a group's channel. */
    List<Partner> partners(@Nullable Channel channel) {
        return pairs.partnersOf(device).stream()
                .map(holder -> partner(holder, channel))
                .toList();
    }

    /** The names of the files that have a seal on this device or a copy on this host. */
    Set<String> protectedNames() {
        Set<String> names = new LinkedHashSet<>();
        reserved().seals().forEach(seal -> names.add(seal.name()));
        for (Device holder : pairs.partnersOf(device)) {
            if (holder.host().matches(device.host())) {
                addCopies(holder, names);
            }
        }
        return names;
    }

    private void addCopies(Device holder, Set<String> names) {
        try {
            new ReservedDirectory(storage, holder.directory())
                    .copies()
                    .filter(copy -> copy.owner().equals(CopyStore.ownerName(device, holder)))
                    .forEach(copy -> names.add(copy.name()));
        } catch (HintIOException failure) {
            // A partner that cannot be read must not keep the files from being deleted, just as in the delete of a
            // single file.
            Logs.of(LocalDevice.class).debug("cannot list the copies on {}", holder, failure);
        }
    }

    Primary primary(String name) {
        return new Primary(reserved(), device.directory().resolve(name), name);
    }

    private ReservedDirectory reserved() {
        return new ReservedDirectory(storage, device.directory());
    }

    /** Answers another rank's request. Its copies are kept on the device of this host that is paired with its own. */
    ByteBuffer hold(CopyRequest request) {
        Path directory = pairs.matching(device.host(), request.owner())
                .orElseThrow(() -> new HintIOException(
                        ErrorClass.CONFIGURATION,
                        "the pairs on " + device.host() + " give " + request.owner()
                                + " no partner there; do the hosts read the same HINTIO_REMOTE_DEVICES?"));
        return CopyStore.serve(storage, new Device(device.host(), directory), request);
    }

    private Partner partner(Device holder, @Nullable Channel channel) {
        if (holder.host().matches(device.host())) {
            return new Partner(device, holder, true, request -> CopyStore.serve(storage, holder, request));
        }
        List<String> hosts = channel == null ? List.of() : channel.hosts().names();
        int[] ranks = IntStream.range(0, hosts.size())
                .filter(rank -> HostName.of(hosts.get(rank)).matches(holder.host()))
                .toArray();
        if (channel == null || ranks.length == 0) {
            return Partner.outOfReach(device, holder);
        }
        // The ranks of one host spread their copies over the ranks of the other.
        int rank = ranks[channel.hosts().rankOnNode(channel.rank()) % ranks.length];
        return new Partner(
                device,
                holder,
                true,
                request -> requireNonNull(
                        Adapter.await(channel.ask(rank, request, CopyRequest.CODEC, CopyRequest.ANSWER))));
    }
}
