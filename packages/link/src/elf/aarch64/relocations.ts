// The static relocations of ELF for the Arm 64-bit Architecture, by their numbers there.
import type { RelocationKind, Target } from '../processor.js';

type Field = Pick<RelocationKind, 'encode' | 'limit'>;
type Range = 'signed' | 'unsigned' | 'any';

/** `width` bits of a number that may have more than 32, from bit `low` up. */
const bitsOf = (value: number, low: number, width: number): number =>
  (Math.floor(value / 2 ** low) % 2 ** width) & (2 ** width - 1);

const insert = (instruction: number, at: number, width: number, bits: number): number =>
  (instruction & ~((2 ** width - 1) << at)) | (bits << at);

const isWithin = (value: number, width: number, range: Range): boolean =>
  range === 'any' ||
  (range === 'signed' ? value >= -(2 ** (width - 1)) && value < 2 ** (width - 1) : value >= 0 && value < 2 ** width);

/** A count of instructions, at bit `at`. */
const branch = (at: number, width: number, reach: string): Field => ({
  encode: (instruction, value) =>
    value % 4 === 0 && isWithin(value, width + 2, 'signed')
      ? insert(instruction, at, width, bitsOf(value, 2, width))
      : undefined,
  limit: `this instruction reaches ${reach} either way, in steps of 4 bytes`,
});

/** Of adr, and of adrp with a `low` of 12. */
const adr = (low: number, range: Range = 'signed'): Field => ({
  encode: (instruction, value) =>
    isWithin(value, low + 21, range)
      ? insert(insert(instruction, 29, 2, bitsOf(value, low, 2)), 5, 19, bitsOf(value, low + 2, 19))
      : undefined,
  limit: `this instruction reaches ${low ? '4 GB' : '1 MB'} either way`,
});

/** The bits from `low` to below `high`, as the immediate of an add. */
const add = (low: number, high: number, range: Range): Field => ({
  encode: (instruction, value) =>
    isWithin(value, high, range) ? insert(instruction, 10, 12, bitsOf(value, low, high - low)) : undefined,
  limit: `this instruction takes an offset below ${2 ** (high - 10)} kB`,
});

/** The same for a load or store of `2 ** low` bytes. */
const scaled = (low: number, high = 12, range: Range = 'any'): Field => ({
  encode: (instruction, value) =>
    value % 2 ** low === 0 ? add(low, high, range).encode?.(instruction, value) : undefined,
  limit: `this instruction takes a multiple of ${2 ** low}${range === 'any' ? '' : ` below ${2 ** (high - 10)} kB`}`,
});

const MOVZ = 1 << 30;

/** The `group`th 16 bits. One that is signed makes the instruction a movz or a movn. */
const move = (group: number, range: Range): Field => ({
  encode(instruction, value) {
    const isInverted = range === 'signed' && value < 0;
    const magnitude = isInverted ? -value - 1 : value;
    if (range !== 'any' && !isWithin(magnitude, 16 * group + 16, 'unsigned')) return undefined;
    const opcode = range !== 'signed' ? instruction : isInverted ? instruction & ~MOVZ : instruction | MOVZ;
    return insert(opcode, 5, 16, bitsOf(magnitude, 16 * group, 16));
  },
  limit: `this instruction takes a value of ${16 * group + 16} bits`,
});

const [LOW_12, LITERAL, FAR_BRANCH] = [add(0, 12, 'any'), branch(5, 19, '1 MB'), branch(0, 26, '128 MB')];

const code = (target: Target, field: Field, from?: RelocationKind['from']): RelocationKind => ({
  target,
  size: 4,
  from,
  hasAddendInSlot: target.includes('slot'),
  ...field,
});
const page = (target: Target, range?: Range): RelocationKind => code(target, adr(12, range), 'page');
const relative = (target: Target, size: number): RelocationKind => ({ target, size, from: 'here', extension: 'sign' });

/** Consecutive numbers. */
const from = (first: number, kinds: readonly RelocationKind[]): Record<number, RelocationKind> =>
  Object.fromEntries(kinds.map((kind, i) => [first + i, kind]));

/** G0, G0_NC, G1, G1_NC, G2, G2_NC and G3. */
const moves = (target: Target, range: Range, base?: RelocationKind['from']): RelocationKind[] =>
  [0, 1, 2, 3, 4, 5, 6].map((i) => code(target, move(i >> 1, i % 2 ? 'any' : range), base));

/** With and without a check. */
const accesses = (target: Target, low: number): RelocationKind[] =>
  (['unsigned', 'any'] as const).map((range) => code(target, scaled(low, 12, range)));

/** From MOVW_G2 to LDST64_LO12_NC. */
// prettier-ignore
const threadOffsets = (target: Target): RelocationKind[] => [
  ...[move(2, 'signed'), move(1, 'signed'), move(1, 'any'), move(0, 'signed'), move(0, 'any')].map((field) => code(target, field)),
  ...[add(12, 24, 'unsigned'), add(0, 12, 'unsigned'), LOW_12].map((field) => code(target, field)),
  ...[0, 1, 2, 3].flatMap((low) => accesses(target, low)),
];

/**
 * A program's thread-locals and those of its libraries are at fixed offsets, so the call through a descriptor is
 * relaxed to a load of the offset into x0, as in the initial-exec model.
 */
function relaxed(instruction: number, { encode, limit }: Field, base?: RelocationKind['from']): RelocationKind {
  const field: Field = { encode: (_, value) => (encode ? encode(instruction, value) : instruction), limit };
  return code('thread-offset-slot', field, base);
}
const [ADRP_X0, LDR_X0, LDR_LITERAL_X0] = [0x9000_0000, 0xf940_0000, 0x5800_0000];
const NOP = relaxed(0xd503_201f, {});

// prettier-ignore
export const RELOCATIONS: Readonly<Record<number, RelocationKind | undefined>> = {
  // ABS64, ABS32, ABS16, and PREL of the same sizes
  ...from(257, [8, 4, 2].map((size) => ({ target: 'address', size }))),
  ...from(260, [8, 4, 2].map((size) => relative('address', size))),
  ...from(263, moves('address', 'unsigned')), // MOVW_UABS
  ...from(270, [0, 1, 2].map((group) => code('address', move(group, 'signed')))), // MOVW_SABS
  273: code('address', LITERAL, 'here'), // LD_PREL_LO19
  274: code('address', adr(0), 'here'), // ADR_PREL_LO21
  275: page('address'), // ADR_PREL_PG_HI21
  276: page('address', 'any'),
  277: code('address', LOW_12), // ADD_ABS_LO12_NC
  278: code('address', scaled(0)), // LDST8_ABS_LO12_NC
  279: code('call', branch(5, 14, '32 kB'), 'here'), // TSTBR14
  280: code('call', LITERAL, 'here'), // CONDBR19
  282: code('call', FAR_BRANCH, 'here'), // JUMP26
  283: code('call', FAR_BRANCH, 'here'), // CALL26
  ...from(284, [1, 2, 3].map((low) => code('address', scaled(low)))), // LDST16 to LDST64
  ...from(287, moves('address', 'signed', 'here')), // MOVW_PREL
  299: code('address', scaled(4)), // LDST128_ABS_LO12_NC
  ...from(300, moves('slot', 'signed', 'got')), // MOVW_GOTOFF
  ...from(307, [8, 4].map((size) => ({ ...relative('address', size), from: 'got' }))), // GOTREL
  309: code('slot', LITERAL, 'here'), // GOT_LD_PREL19
  310: code('slot', scaled(3, 15, 'unsigned'), 'got'), // LD64_GOTOFF_LO15
  311: page('slot'), // ADR_GOT_PAGE
  312: code('slot', scaled(3)), // LD64_GOT_LO12_NC
  313: code('slot', scaled(3, 15, 'unsigned'), 'got-page'), // LD64_GOTPAGE_LO15
  314: relative('call', 4), // PLT32
  315: relative('slot', 4), // GOTPCREL32
  // TLSGD, and then TLSLD
  ...from(
    512,
    (['variable-slots', 'module-slots'] as const).flatMap((target) => [
      code(target, adr(0), 'here'),
      page(target),
      code(target, LOW_12),
      code(target, move(1, 'signed'), 'got'),
      code(target, move(0, 'any'), 'got'),
    ]),
  ),
  ...from(523, threadOffsets('module-offset')), // DTPREL
  539: code('thread-offset-slot', move(1, 'signed'), 'got'), // TLSIE
  540: code('thread-offset-slot', move(0, 'any'), 'got'),
  541: page('thread-offset-slot'),
  542: code('thread-offset-slot', scaled(3)),
  543: code('thread-offset-slot', LITERAL, 'here'),
  ...from(544, threadOffsets('thread-offset')), // TPREL
  560: relaxed(LDR_LITERAL_X0, LITERAL, 'here'), // TLSDESC_LD_PREL19
  561: NOP, // TLSDESC_ADR_PREL21
  562: relaxed(ADRP_X0, adr(12), 'page'), // TLSDESC_ADR_PAGE21
  563: relaxed(LDR_X0, scaled(3)), // TLSDESC_LD64_LO12
  564: NOP, // TLSDESC_ADD_LO12
  569: NOP, // TLSDESC_CALL
  ...from(570, [...accesses('thread-offset', 4), ...accesses('module-offset', 4)]),
  1029: { target: 'module-offset', size: 8 }, // TLS_DTPREL64, for debuggers
};
