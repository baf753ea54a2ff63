package dev.wdproxy.runtime.location;

import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Target;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps a table or database from being pointed elsewhere between the check of its folders and their deletion. Such calls
 * go in the order in which they came; all others go side by side. For one metastore, on any thread.
 */
final class Turns {
    private final List<Turn> queue = new ArrayList<>();

    /**
     * Waits for the earlier calls that are in the way, which their own timeouts bound.
     *
     * @param places whether the call may give the named objects other folders
     * @param empties whether it is judged by the folders that they have
     */
    synchronized Turn take(List<Target> names, boolean places, boolean empties) throws ProxyException {
        Turn turn = new Turn(names, places, empties);
        queue.add(turn);
        try {
            while (queue.subList(0, queue.indexOf(turn)).stream()
                    .anyMatch(earlier -> earlier.reliesOn(turn) || turn.reliesOn(earlier))) {
                wait();
            }
            return turn;
        } catch (InterruptedException e) {
            end(turn);
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        }
    }

    synchronized void end(Turn turn) {
        queue.remove(turn);
        notifyAll();
    }

    static final class Turn {
        private final List<Target> names;
        private final boolean places;
        private final boolean empties;

        private Turn(List<Target> names, boolean places, boolean empties) {
            this.names = names;
            this.places = places;
            this.empties = empties;
        }

        private boolean reliesOn(Turn other) {
            return empties
                    && other.places
                    && names.stream().anyMatch(name -> other.names.stream().anyMatch(placed -> covers(name, placed)));
        }

        /** In any catalog, since a call need not name its own. */
        private static boolean covers(Target name, Target placed) {
            return name.database().equals(placed.database())
                    && (name.table() == null || name.table().equals(placed.table()));
        }
    }
}
