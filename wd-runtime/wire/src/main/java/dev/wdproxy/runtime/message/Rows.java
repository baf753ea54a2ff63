package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Editor;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Shape;
import java.util.List;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;

/** Finds the rows of a result: the elements of lists that name objects, reached only through structs that name none. */
final class Rows {
    private Rows() {}

    /** Rewrites each list of rows, one row at a time. */
    static Bytes rewrite(Bytes result, Shape shape, Scratch scratch, RowRewriter rewriter) throws TException {
        Editor editor = new Editor(result, scratch);
        visit(editor.input(), shape, list -> editor.rewriteList((row, out) -> rewriter.rewrite(list, row, out)));
        return editor.finish();
    }

    /** Puts the rows of all results into the first result that has a list of rows. An optional list may be absent. */
    static Bytes concatenate(List<Bytes> results, Shape shape, Scratch scratch) throws TException {
        for (Bytes base : results) {
            Editor editor = new Editor(base, scratch);
            visit(editor.input(), shape, list -> {
                Output out = editor.cut();
                editor.input().skip(list.type().wire(), 0);
                writeAll(list, results, shape, out);
                editor.resume();
            });
            Bytes all = editor.finish();
            if (all != base) {
                return all;
            }
        }
        return results.get(0);
    }

    private static void writeAll(Field wanted, List<Bytes> results, Shape shape, Output out) throws TException {
        byte element = wanted.type().element().wire();
        out.writeByte(element);
        long sizeAt = out.position();
        out.writeInt(0);
        int[] total = {0};
        for (Bytes result : results) {
            Input in = result.open();
            visit(in, shape, list -> {
                byte type = in.readByte();
                int size = in.readSize();
                if (list.equals(wanted) && type == element) {
                    in.copyElements(type, size, out);
                    total[0] += size;
                } else {
                    in.skipElements(type, size, 0);
                }
            });
        }
        out.patchInt(sizeAt, total[0]);
    }

    private static void visit(Input in, Shape envelope, ListVisitor visitor) throws TException {
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            Field field = NameWalker.findField(envelope, in.readShort(), type);
            if (field == null || !field.leadsToNames()) {
                in.skip(type, 0);
            } else if (field.type().isSequence()) {
                visitor.at(field);
            } else if (type == TType.STRUCT && !field.type().struct().namesObjects()) {
                visit(in, field.type().struct(), visitor);
            } else {
                in.skip(type, 0);
            }
        }
    }

    /** Writes zero or more rows in place of one row. */
    @FunctionalInterface
    interface RowRewriter {
        /** Returns the number of rows written. */
        int rewrite(Field list, Bytes row, Output out) throws TException;
    }

    /** Consumes the next list of the input. */
    @FunctionalInterface
    private interface ListVisitor {
        void at(Field list) throws TException;
    }
}
