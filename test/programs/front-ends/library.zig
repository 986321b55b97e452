// A tour of Zig's standard library and of the language's wider corners. It prints the same on every target.
const std = @import("std");
const Writer = std.Io.Writer;
const Allocator = std.mem.Allocator;

/// Keeps a value from the optimiser.
fn unknown(comptime T: type, value: T) T {
    var copy = value;
    return @as(*volatile T, &copy).*;
}

fn containers(out: *Writer, gpa: Allocator) !void {
    var random = std.Random.DefaultPrng.init(unknown(u64, 7));
    var list: std.ArrayList(i32) = .empty;
    defer list.deinit(gpa);
    for (0..300) |_| try list.append(gpa, random.random().intRangeAtMost(i32, -999, 999));
    std.mem.sort(i32, list.items, {}, std.sort.desc(i32));
    try out.print("{any}\n", .{list.items[0..6]});

    var counts = std.StringArrayHashMap(u32).init(gpa);
    defer counts.deinit();
    var words = std.mem.tokenizeAny(u8, "one fish, two fish; red fish, blue fish", " ,;");
    while (words.next()) |word| try counts.put(word, 1 + (counts.get(word) orelse 0));
    for (counts.keys(), counts.values()) |word, count| try out.print("{s:>5}={d}", .{ word, count });

    var squares = std.AutoHashMap(u64, u128).init(gpa);
    defer squares.deinit();
    for (0..100) |n| try squares.put(n, std.math.pow(u128, n, 17));
    try out.print("\n{?d} {?d}\n", .{ squares.get(99), squares.get(100) });
}

fn text(out: *Writer, gpa: Allocator) !void {
    const Record = struct { name: []const u8, sizes: []const f64, kind: enum { flat, round }, parent: ?u16 = null };
    const parsed = try std.json.parseFromSlice(Record, gpa, "{\"name\":\"d\\u00e9j\\u00e0\",\"sizes\":[1.5,2e-7,-3],\"kind\":\"round\"}", .{});
    defer parsed.deinit();
    try out.print("{f}\n", .{std.json.fmt(parsed.value, .{})});
    var encoded: [16]u8 = undefined;
    try out.print("{s} {d}\n", .{ std.base64.standard.Encoder.encode(&encoded, parsed.value.name), try std.unicode.utf8CountCodepoints(parsed.value.name) });
    try out.print("{!d} {!d}\n", .{ std.fmt.parseInt(i7, "-64", 10), std.fmt.parseInt(i7, "64", 10) });
}

fn hashes(out: *Writer) !void {
    const message = unknown([]const u8, "a message that is long enough to fill more than one block of each of these hashes");
    inline for (.{ std.crypto.hash.sha2.Sha256, std.crypto.hash.Blake3, std.crypto.hash.sha3.Sha3_256 }) |Hash| {
        var digest: [Hash.digest_length]u8 = undefined;
        Hash.hash(message, &digest, .{});
        try out.print("{x}\n", .{digest[0..12]});
    }
    try out.print("{x} {x}\n", .{ std.hash.Crc32.hash(message), std.hash.XxHash3.hash(1, message) });
}

fn numbers(out: *Writer, gpa: Allocator) !void {
    var big = try std.math.big.int.Managed.initSet(gpa, 3);
    defer big.deinit();
    try big.pow(&big, 150);
    try out.print("{f}\n", .{big});

    const wide = unknown(u256, 0xfedcba9876543210_0123456789abcdef_1122334455667788);
    try out.print("{x} {d} {d}\n", .{ wide / unknown(u256, 1_000_003), @popCount(wide), @clz(wide) });
    const odd = unknown(i37, -0x7_1234_5678);
    try out.print("{d} {d} {d} {any}\n", .{ odd *| 5, odd <<| 9, @divFloor(odd, 7), @mulWithOverflow(odd, 3) });
    inline for (.{ f16, f32, f64, f80, f128 }) |Float| {
        const x = unknown(Float, 2.25);
        try out.print("{e} {d} {d}\n", .{ x / 7, @floor(x * -3), @as(i64, @intFromFloat(@mulAdd(Float, @sqrt(x), x, 10))) });
    }

    const Flags = packed struct(u24) { low: u3, middle: i12, set: bool, high: u8 };
    var flags: Flags = @bitCast(unknown(u24, 0xabcdef));
    flags.middle -%= 100;
    try out.print("{any} {x}\n", .{ flags, @byteSwap(@as(u24, @bitCast(flags))) });
}

fn vectors(out: *Writer) !void {
    const Lanes = @Vector(8, i16);
    const a = unknown(Lanes, .{ 1, -2, 300, 32000, -5, 6, 77, -32000 });
    const b = @shuffle(i16, a, undefined, [_]i32{ 7, 3, 5, 3, 3, 2, 1, 0 });
    try out.print("{any} {any} {d} {}\n", .{ a +| b, @select(i16, a < b, a, b), @reduce(.Max, a), @reduce(.Or, a == b) });
    const floats: @Vector(8, f32) = @floatFromInt(a);
    try out.print("{d} {?d}\n", .{ @reduce(.Add, @abs(floats)), std.mem.indexOfScalar(u8, unknown([]const u8, "x" ** 70 ++ "y"), 'y') });
}

const Step = union(enum) { push: i64, add, halt };

fn interpret(steps: []const Step) error{Empty}!i64 {
    var stack: [4]i64 = undefined;
    var depth: usize = 0;
    var at: usize = 0;
    next: switch (steps[0]) {
        .push => |value| {
            stack[depth] = value;
            depth += 1;
            at += 1;
            continue :next steps[at];
        },
        .add => {
            if (depth < 2) return error.Empty;
            depth -= 1;
            stack[depth - 1] += stack[depth];
            at += 1;
            continue :next steps[at];
        },
        .halt => return stack[0],
    }
}

fn countDown(n: u32, sum: u32) u32 {
    return if (n == 0) sum else countDown(n - 1, sum +% n);
}

threadlocal var own: u32 = 5;

fn work(total: *std.atomic.Value(u32), lock: *std.Thread.Mutex, guarded: *u64) void {
    for (0..1000) |_| own += 1;
    _ = total.fetchAdd(own, .acq_rel);
    lock.lock();
    defer lock.unlock();
    guarded.* += own;
}

fn threads(out: *Writer) !void {
    var total = std.atomic.Value(u32).init(0);
    var lock: std.Thread.Mutex = .{};
    var guarded: u64 = 0;
    var all: [3]std.Thread = undefined;
    for (&all) |*thread| thread.* = try std.Thread.spawn(.{}, work, .{ &total, &lock, &guarded });
    for (all) |thread| thread.join();
    try out.print("{d} {d} {d}\n", .{ total.load(.seq_cst), guarded, own });
}

pub fn main() !void {
    var buffer: [256]u8 = undefined;
    var stdout = std.fs.File.stdout().writer(&buffer);
    const out = &stdout.interface;
    var allocator: std.heap.DebugAllocator(.{}) = .init;
    const gpa = allocator.allocator();
    try containers(out, gpa);
    try text(out, gpa);
    try hashes(out);
    try numbers(out, gpa);
    try vectors(out);
    try out.print("{!d} {!d}\n", .{ interpret(unknown([]const Step, &.{ .{ .push = 40 }, .{ .push = 2 }, .add, .halt })), interpret(&.{.add}) });
    try out.print("{d}\n", .{countDown(unknown(u32, 100), 0)});
    try threads(out);
    try out.print("{t}\n", .{allocator.deinit()});
    try out.flush();
}
