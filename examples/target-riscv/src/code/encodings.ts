// The bits of each instruction, by its syntax, and what each pseudo-instruction stands for. Those that no pattern uses
// are there for inline assembly.
import { type CodeWriter, type Encoding, type McInst, fields, fitsSigned } from '@gisel/core/target';

type Entry = readonly [syntax: string, encoding: Encoding];

const bits = (value: number, width: number): string => value.toString(2).padStart(width, '0');

/** Each mnemonic has the number of its place in the list. A dash keeps a place empty. */
function numbered(mnemonics: string, operands: string, width: number, layout: (number: string) => string): Entry[] {
  return mnemonics
    .split(' ')
    .flatMap((name, i): Entry[] =>
      name === '-' ? [] : [[`${name} ${operands}`.trim(), fields(layout(bits(i, width)))]],
    );
}

const register = (mnemonics: string, top: string, opcode: string): Entry[] =>
  numbered(mnemonics, '{rd}, {rs1}, {rs2}', 3, (n) => `${top} rs2:5 rs1:5 ${n} rd:5 ${opcode}`);
const immediate = (mnemonics: string, operand: string, top: string, opcode: string): Entry[] =>
  numbered(mnemonics, `{rd}, {rs1}, {${operand}}`, 3, (n) => `${top} rs1:5 ${n} rd:5 ${opcode}`);
const loads = (mnemonics: string, to: string, opcode: string): Entry[] =>
  numbered(mnemonics, `{${to}}, {imm}({rs1})`, 3, (n) => `imm:12 rs1:5 ${n} ${to}:5 ${opcode}`);
const stores = (mnemonics: string, opcode: string): Entry[] =>
  numbered(mnemonics, '{value}, {offset}({rs1})', 3, (n) => `offset[11:5] value:5 rs1:5 ${n} offset[4:0] ${opcode}`);

/** `auipc` and `jalr`, as one number, since one relocation fills in both. */
const throughRegister = (link: number, scratch: number): Encoding =>
  fields(`symbol:12 ${bits(scratch, 5)} 000 ${bits(link, 5)} 1100111 symbol[31:12] ${bits(scratch, 5)} 0010111`);
const relative = (high: string, rest: string): string => `1:\nauipc {rd}, %${high}({symbol})\n${rest}`;
const [ADD_LOW, LOAD_LOW] = ['addi {rd}, {rd}, %pcrel_lo(1b)', 'ld {rd}, %pcrel_lo(1b)({rd})'];

// prettier-ignore
const ATOMICS = { amoadd: 0, amoswap: 1, sc: 3, amoxor: 4, amoor: 8, amoand: 12, amomin: 16, amomax: 20, amominu: 24, amomaxu: 28 };

const atomics = (size: string, width: string): Entry[] =>
  ['', '.rl', '.aq', '.aqrl'].flatMap((suffix, order) => [
    [`lr.${size}${suffix} {rd}, ({rs1})`, fields(`00010 ${bits(order, 2)} 00000 rs1:5 ${width} rd:5 0101111`)],
    ...Object.entries(ATOMICS).map(([name, number]): Entry => [
      `${name}.${size}${suffix} {rd}, {rs2}, ({rs1})`,
      fields(`${bits(number, 5)} ${bits(order, 2)} rs2:5 rs1:5 ${width} rd:5 0101111`),
    ]),
  ]);

const FUSED = 'fmadd fmsub fnmsub fnmadd';

/** `f` names the format in mnemonics, and `size` a value of that size. What is exact has no use for a rounding mode. */
function floats(f: string, size: string, format: string): Entry[] {
  const family = (names: string, operands: string, width: number, layout: (n: string) => string): Entry[] =>
    numbered(names.replace(/(?<=^| )\w+(?= |$)/g, `$&.${f}`), operands, width, layout);
  const op = (top: string, rest: string): string => `${top} ${format} ${rest} 1010011`;
  const [three, toInteger] = ['{fd}, {fs1}, {fs2}', ['w', 'wu', 'l', 'lu'].map((i) => `fcvt.${i}.${f}`).join(' ')];
  const isExact = (n: string): boolean => f === 'd' && n.startsWith('0');
  return [
    ...family('fadd fsub fmul fdiv', three, 5, (n) => op(n, 'fs2:5 fs1:5 111 fd:5')),
    ...family('fsgnj fsgnjn fsgnjx', three, 3, (n) => op('00100', `fs2:5 fs1:5 ${n} fd:5`)),
    ...family('fmv fneg fabs', '{fd}, {fs1}', 3, (n) => op('00100', `fs1:5 fs1:5 ${n} fd:5`)),
    ...family('fmin fmax', three, 3, (n) => op('00101', `fs2:5 fs1:5 ${n} fd:5`)),
    ...family('fsqrt', '{fd}, {fs1}', 5, (n) => op('01011', `${n} fs1:5 111 fd:5`)),
    ...family(FUSED, `${three}, {fs3}`, 2, (n) => `fs3:5 ${format} fs2:5 fs1:5 111 fd:5 100${n}11`),
    ...family('fle flt feq', '{rd}, {fs1}, {fs2}', 3, (n) => op('10100', `fs2:5 fs1:5 ${n} rd:5`)),
    ...family(`fmv.x.${size} fclass`, '{rd}, {fs1}', 3, (n) => op('11100', `00000 fs1:5 ${n} rd:5`)),
    ...family(`fmv.${size}.x`, '{fd}, {rs1}', 3, (n) => op('11110', `00000 rs1:5 ${n} fd:5`)),
    ...Object.entries({ '': '111', ', rtz': '001', ', {rm}': 'rm:3' }).flatMap(([text, mode]) =>
      family(toInteger, `{rd}, {fs1}${text}`, 5, (n) => op('11000', `${n} fs1:5 ${mode} rd:5`)),
    ),
    ...family(['w', 'wu', 'l', 'lu'].map((i) => `fcvt.${f}.${i}`).join(' '), '{fd}, {rs1}', 2, (n) =>
      op('11010', `000${n} rs1:5 ${isExact(n) ? '000' : '111'} fd:5`),
    ),
  ];
}

/** The shortest way that we know to put a constant in `rd`. */
function constant(value: bigint): string[] {
  const low = BigInt.asIntN(12, value);
  if (value === low) return [`addi {rd}, zero, ${low}`];
  const add = low === 0n ? [] : [`addi${value - low === 2n ** 31n ? 'w' : ''} {rd}, {rd}, ${low}`];
  if (fitsSigned(Number(value), 32)) return [`lui {rd}, ${BigInt.asUintN(20, (value - low) >> 12n)}`, ...add];
  let [high, shift] = [BigInt.asIntN(64, value - low), 0];
  for (; high % 2n === 0n; high >>= 1n) shift++;
  if (!fitsSigned(Number(high), 12) && fitsSigned(Number(high), 20) && shift > 12)
    [high, shift] = [high << 12n, shift - 12];
  const upwards = [...constant(high), `slli {rd}, {rd}, ${shift}`, ...add.map((text) => text.replace('addiw', 'addi'))];
  if (value < 0n) return upwards;
  const zeros = BigInt(64 - value.toString(2).length);
  const downwards = [...constant(BigInt.asIntN(64, ((value + 1n) << zeros) - 1n)), `srli {rd}, {rd}, ${zeros}`];
  return downwards.length < upwards.length ? downwards : upwards;
}

function loadConstant(inst: McInst, out: CodeWriter): void {
  if (fitsSigned(inst.imm(1), 12)) out.assemble('addi {rd}, zero, {constant}');
  else out.assemble(constant(inst.bigImm(1)).join('\n'));
}

function loadAddress({ subtarget }: McInst, out: CodeWriter): void {
  const isPic = subtarget.machine.options.relocationModel === 'pic';
  out.assemble(isPic ? relative('got_pcrel_hi', LOAD_LOW) : 'lla {rd}, {symbol}');
}

// prettier-ignore
export const ENCODINGS: Readonly<Record<string, Encoding | undefined>> = {
  ...Object.fromEntries([
    ...register('add sll slt sltu xor srl or and', '0000000', '0110011'),
    ...register('sub - - - - sra', '0100000', '0110011'),
    ...register('mul mulh mulhsu mulhu div divu rem remu', '0000001', '0110011'),
    ...register('addw sllw - - - srlw', '0000000', '0111011'),
    ...register('subw - - - - sraw', '0100000', '0111011'),
    ...register('mulw - - - divw divuw remw remuw', '0000001', '0111011'),
    ...immediate('addi - slti sltiu xori - ori andi', 'imm', 'imm:12', '0010011'),
    ...immediate('addiw', 'imm', 'imm:12', '0011011'),
    ...immediate('- slli - - - srli', 'shamt', '000000 shamt:6', '0010011'),
    ...immediate('- - - - - srai', 'shamt', '010000 shamt:6', '0010011'),
    ...immediate('- slliw - - - srliw', 'shamtw', '0000000 shamtw:5', '0011011'),
    ...immediate('- - - - - sraiw', 'shamtw', '0100000 shamtw:5', '0011011'),
    ...numbered('auipc lui', '{rd}, {upper}', 1, (n) => `upper:20 rd:5 0${n}10111`),
    ...loads('lb lh lw ld lbu lhu lwu', 'rd', '0000011'), ...stores('sb sh sw sd', '0100011'),
    ...loads('- - flw fld', 'fd', '0000111'), ...stores('- - fsw fsd', '0100111'),
    ...loads('jalr', 'rd', '1100111'),
    ...numbered('beq bne - - blt bge bltu bgeu', '{rs1}, {rs2}, {target}', 3, (n) => `target[12|10:5] rs2:5 rs1:5 ${n} target[4:1|11] 1100011`),
    ...numbered('j jal', '{label}', 5, (n) => `label[20|10:1|11|19:12] ${n} 1101111`),
    ...numbered('jr jalr', '{rs1}', 5, (n) => `000000000000 rs1:5 000 ${n} 1100111`),
    ...numbered('ecall ebreak', '', 12, (n) => `${n} 0000000000000 1110011`),
    ...numbered('- csrrw csrrs csrrc', '{rd}, {csr}, {rs1}', 3, (n) => `csr:12 rs1:5 ${n} rd:5 1110011`),
    ...numbered('- csrrwi csrrsi csrrci', '{rd}, {csr}, {shamtw}', 2, (n) => `csr:12 shamtw:5 1${n} rd:5 1110011`),
    ...atomics('w', '010'), ...atomics('d', '011'), ...floats('s', 'w', '00'), ...floats('d', 'd', '01'),
    ...['w', 's', 'c'].map((op): Entry => [`csr${op} {csr}, {rs1}`, `csrr${op} zero, {csr}, {rs1}`]),
    ...Object.entries({ rdcycle: 'cycle', rdtime: 'time', rdinstret: 'instret', frcsr: 'fcsr', frrm: 'frm', frflags: 'fflags' })
      .map(([name, csr]): Entry => [`${name} {rd}`, `csrr {rd}, ${csr}`]),
    ...Object.entries({ fscsr: 'fcsr', fsrm: 'frm', fsflags: 'fflags' }).map(([name, csr]): Entry => [`${name} {rs1}`, `csrw ${csr}, {rs1}`]),
    ...Object.entries({ bgt: 'blt', ble: 'bge', bgtu: 'bltu', bleu: 'bgeu' })
      .map(([name, other]): Entry => [`${name} {rs1}, {rs2}, {target}`, `${other} {rs2}, {rs1}, {target}`]),
    ...['beq', 'bne', 'blt', 'bge', 'bgt', 'ble'].map((name): Entry => [`${name}z {rs1}, {target}`, `${name} {rs1}, zero, {target}`]),
    ...['add', 'and', 'or', 'xor', 'sll', 'srl', 'sra'].map((name): Entry => [`${name} {rd}, {rs1}, {imm}`, `${name}i {rd}, {rs1}, {imm}`]),
  ]),
  'fcvt.s.d {fd}, {other}': fields('0100000 00001 other:5 111 fd:5 1010011'),
  'fcvt.d.s {fd}, {other}': fields('0100001 00000 other:5 000 fd:5 1010011'),
  'jal {rd}, {label}': fields('label[20|10:1|11|19:12] rd:5 1101111'),
  'call {symbol}': throughRegister(1, 1), 'tail {symbol}': throughRegister(0, 6), 'jump {symbol}, t6': throughRegister(0, 31),
  'fence {before}, {after}': fields('0000 before:4 after:4 0000000000000 0001111'),
  'fence rw, rw': fields('0000 0011 0011 0000000000000 0001111'), 'fence': 'fence iorw, iorw',
  'fence.i': fields('00000000000000000 001 00000 0001111'), 'unimp': fields('110000000000 00000 001 00000 1110011'),
  // The last operand only lets a linker shorten the code, which we never ask of it.
  'add {rd}, {rs1}, {rs2}, {symbol}': fields('0000000 rs2:5 rs1:5 000 rd:5 0110011'),
  'li {rd}, {constant}': loadConstant, 'la {rd}, {symbol}': loadAddress, 'lla {rd}, {symbol}': relative('pcrel_hi', ADD_LOW),
  'la.tls.gd {rd}, {symbol}': relative('tls_gd_pcrel_hi', ADD_LOW), 'la.tls.ie {rd}, {symbol}': relative('tls_ie_pcrel_hi', LOAD_LOW),
  'nop': 'addi zero, zero, 0', 'ret': 'jr ra', 'csrr {rd}, {csr}': 'csrrs {rd}, {csr}, zero',
  'mv {rd}, {rs1}': 'addi {rd}, {rs1}, 0', 'not {rd}, {rs1}': 'xori {rd}, {rs1}, -1', 'sext.w {rd}, {rs1}': 'addiw {rd}, {rs1}, 0',
  'neg {rd}, {rs1}': 'sub {rd}, zero, {rs1}', 'negw {rd}, {rs1}': 'subw {rd}, zero, {rs1}',
  'seqz {rd}, {rs1}': 'sltiu {rd}, {rs1}, 1', 'snez {rd}, {rs1}': 'sltu {rd}, zero, {rs1}',
};
