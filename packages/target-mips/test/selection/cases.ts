// Small functions that between them reach every scalar selection rule.
import { INT_PREDICATES, answer, caseList } from './case-list.js';

const FLOAT_PREDICATES = 'false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true'.split(' ');
const CONSTANTS = [0, 1, -1, 31, 32767, 32768, -32768, -32769, 65535, 65536, 0x12345678];

const { cases, add, addConsumers } = caseList();
export { cases };

for (const predicate of INT_PREDICATES) {
  for (const right of ['%b', 0, 1, -1])
    addConsumers(`${predicate} ${right}`, 'i32', `icmp ${predicate} i32 %a, ${right}`);
  addConsumers(`${predicate} ptr`, 'ptr', `icmp ${predicate} ptr %a, %b`);
}

for (const operation of ['add', 'sub', 'mul', 'and', 'or', 'xor']) {
  for (const right of ['%b', ...CONSTANTS]) {
    add(`${operation} ${right}`, 'i32', ...answer('i32', `${operation} i32 %a, ${right}`));
  }
}
for (const shift of ['shl', 'lshr', 'ashr']) {
  add(shift, 'i32', '%n = and i32 %b, 31', ...answer('i32', `${shift} i32 %a, %n`));
  add(`${shift} 31`, 'i32', ...answer('i32', `${shift} i32 %a, 31`));
}
for (const division of ['sdiv', 'udiv', 'srem', 'urem']) {
  add(division, 'i32', '%even = and i32 %b, -4', '%d = or i32 %even, 2', ...answer('i32', `${division} i32 %a, %d`));
}
for (const sign of ['s', 'u']) {
  const product = `%p = call {i32, i1} @llvm.${sign}mul.with.overflow.i32(i32 %a, i32 %b)`;
  add(`${sign}mul high`, 'i32', product, '%o = extractvalue {i32, i1} %p, 1', ...answer('i32', 'zext i1 %o to i32'));
}
add('nor', 'i32', '%o = or i32 %a, %b', ...answer('i32', 'xor i32 %o, -1'));
add('leading zeros', 'i32', ...answer('i32', 'call i32 @llvm.ctlz.i32(i32 %a, i1 0)'));
add('leading ones', 'i32', '%n = xor i32 %a, -1', ...answer('i32', 'call i32 @llvm.ctlz.i32(i32 %n, i1 0)'));
add('byte swap', 'i32', ...answer('i32', 'call i32 @llvm.bswap.i32(i32 %a)'));
add('rotate', 'i32', ...answer('i32', 'call i32 @llvm.fshr.i32(i32 %a, i32 %a, i32 %b)'));

for (const type of ['float', 'double']) {
  for (const predicate of FLOAT_PREDICATES)
    addConsumers(`${predicate} ${type}`, type, `fcmp ${predicate} ${type} %a, %b`);
  for (const operation of ['fadd', 'fsub', 'fmul', 'fdiv']) {
    add(`${operation} ${type}`, type, ...answer(type, `${operation} ${type} %a, %b`));
  }
  add(`fneg ${type}`, type, ...answer(type, `fneg ${type} %a`));
  for (const name of ['fabs', 'sqrt'])
    add(`${name} ${type}`, type, ...answer(type, `call ${type} @llvm.${name}(${type} %a)`));
  add(`${type} to int`, type, ...answer('i32', `fptosi ${type} %a to i32`));
  add(`int to ${type}`, 'i32', ...answer(type, `sitofp i32 %a to ${type}`));
}
add('fpext', 'float', ...answer('double', 'fpext float %a to double'));
add('fptrunc', 'double', ...answer('float', 'fptrunc double %a to float'));
add(
  'bits of a double',
  'double',
  '%s = fadd double %a, %b',
  '%i = bitcast double %s to i64',
  ...answer('i64', 'add i64 %i, 1'),
);
add(
  'double from bits',
  'i64',
  '%i = add i64 %a, %b',
  '%d = bitcast i64 %i to double',
  ...answer('double', 'fmul double %d, 3.0'),
);

for (const type of ['i8', 'i16']) {
  for (const kind of ['sext', 'zext']) add(`${kind} ${type}`, type, ...answer('i32', `${kind} ${type} %a to i32`));
  add(`store ${type}`, type, `store ${type} %a, ptr %out`);
}
for (const type of ['i32', 'float', 'ptr']) {
  for (const offset of [1, 2, 3, 32766]) {
    add(
      `unaligned ${type} ${offset}`,
      'i32',
      `%from = getelementptr i8, ptr %m, i32 ${(offset % 4) - offset}`,
      `%p = getelementptr i8, ptr %from, i32 ${offset}`,
      `%v = load ${type}, ptr %p, align 1`,
      `%q = getelementptr i8, ptr %out, i32 ${offset % 4}`,
      `store ${type} %v, ptr %q, align 1`,
    );
  }
}
add(
  'integer pairs swapped round a loop',
  'i64',
  'br label %before',
  'before:',
  'br label %loop',
  'loop:',
  '%x = phi i64 [%a, %before], [%y, %loop]',
  '%y = phi i64 [%b, %before], [%z, %loop]',
  '%n = phi i32 [3, %before], [%less, %loop]',
  '%less = sub i32 %n, 1',
  '%more = icmp ne i32 %less, 0',
  '%z = select i1 %more, i64 %x, i64 %a',
  'br i1 %more, label %loop, label %after',
  'after:',
  ...answer('i64', 'sub i64 %y, %z'),
);

for (const update of ['xchg', 'add', 'sub', 'and', 'nand', 'or', 'xor']) {
  add(`atomic ${update}`, 'i32', ...answer('i32', `atomicrmw ${update} ptr %m, i32 %b seq_cst`));
}
add(
  'compare and swap',
  'i32',
  '%p = cmpxchg ptr %m, i32 %b, i32 77 seq_cst seq_cst',
  ...answer('i32', 'extractvalue {i32, i1} %p, 0'),
);

const ARMS = [0, 1, 2, 3, 4, 5, 6];
add(
  'jump table',
  'i32',
  '%k = and i32 %a, 7',
  `switch i32 %k, label %end [${ARMS.map((n) => `i32 ${n}, label %arm${n}`).join(' ')}]`,
  ...ARMS.flatMap((n) => [`arm${n}:`, `store i32 ${n * n + 1}, ptr %out`, 'br label %end']),
  'end:',
);
add(
  'block address',
  'i32',
  '%c = icmp slt i32 %a, %b',
  '%to = select i1 %c, ptr blockaddress(@SELF, %t), ptr blockaddress(@SELF, %f)',
  'indirectbr ptr %to, [label %t, label %f]',
  't:',
  'store i32 1, ptr %out',
  'br label %f',
  'f:',
);
add('global address', 'i32', 'store ptr getelementptr (i8, ptr @pairs, i32 70000), ptr %out');
