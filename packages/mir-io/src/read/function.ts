// One function's document. What the body refers to is declared first; what is computed from it comes last.
import { FIRST_VIRTUAL, type MachineFunction, NO_REG, Pseudo, type Reg, SymbolRef } from '@gisel/core';
import { type MirFields, formatObject, formatReg } from '@gisel/core/target';
import { readPrivateFields, restoreOrigins } from '../private-fields.js';
import { CONSTANT, JUMP_TABLE, JUMP_TABLES, LIVE_IN, REGISTER, keptOf } from '../schema.js';
import { isEmpty } from '../yaml/nodes.js';
import { readBody } from './body.js';
import { readFrame } from './frame.js';
import type { ModuleScope } from './module-scope.js';
import { type FieldRecord, type Renumber, toData } from './record.js';
import { constrain, readPhysical, readRegister } from './registers.js';
import { Scanner } from './scanner.js';
import { FunctionScope } from './scope.js';

/** The fields that are `Properties` of the same name. */
const STATED_PROPERTIES = [
  'exposesReturnsTwice',
  'legalized',
  'regBankSelected',
  'selected',
  'failedISel',
  'tracksRegLiveness',
] as const;

export function readFunction(outer: ModuleScope, fn: MachineFunction, document: FieldRecord): void {
  const { source } = fn.module;
  const scope = new FunctionScope(outer, fn);
  const renumber = renumberIn(scope);
  fn.align = document.alignment('alignment') || 1;
  for (const name of STATED_PROPERTIES) fn.properties[name] = document.boolean(name);
  scope.hasOwnMetadata = document.has('machineMetadataNodes');

  const declared = readRegisters(scope, document, renumber);
  const keepFrameFields = readFrame(scope, document);
  readConstants(scope, document);
  readJumpTables(scope, document, renumber);
  const body = document.node('body');
  if (body && body.kind !== 'literal' && document.string('body') !== '') {
    throw document.error('body', "a body is written on the lines after 'body: |'");
  }
  const { start = 0, end = 0 } = body?.kind === 'literal' ? body : {};
  readBody(scope, new Scanner(source, source.text, start, end));

  for (const [reg, position] of scope.firstReferences) {
    const isUnused = (): boolean => declared.has(reg) && !fn.regs.def(reg) && fn.regs.useCount(reg) === 0;
    if (fn.regs.typeIf(reg) ?? fn.regs.regClass(reg) ?? (isUnused() || inheritType(fn, reg))) continue;
    const name = formatReg(fn, reg);
    throw source.error(position, 'this register has neither a type nor a class', [
      `its definition should read '${name}:_(s32)', '${name}:BANK(s32)' or '${name}:CLASS'`,
    ]);
  }
  const hasFakeUses = computeProperties(fn, document);
  keepFrameFields(renumber);
  readFunctionInfo(fn, document, renumber);
  keptOf(fn).document = { hasFakeUses, ...document.rest(renumber) };
}

function renumberIn(scope: FunctionScope): Renumber {
  const { fn } = scope;
  return (text, start) => {
    if (!/^%(?:bb|stack|fixed-stack)\.\d/.test(text)) return text;
    return Scanner.readScalar(fn.module.source, { kind: 'scalar', start, text, quoted: true }, (scanner) => {
      const object = scope.acceptFrameObject(scanner) ?? new SymbolRef(scope.readBlock(scanner));
      scope.requireBlocksDefined();
      return formatObject(fn, object);
    });
  };
}

/** Results of one role show their type once, and one that is not used shows it nowhere else. */
function inheritType({ regs }: MachineFunction, reg: Reg): boolean {
  const def = regs.def(reg);
  if (!def) return false;
  const results = def.regs(0, def.numDefs);
  const roles = def.opcode.operands.slice(0, results.length).map(({ role }) => role);
  const role = roles.at(results.indexOf(reg));
  const type = role === undefined ? undefined : regs.typeIf(results[roles.indexOf(role)]);
  if (type) regs.setType(reg, type);
  return type !== undefined;
}

/** Returns the virtual registers that are declared. */
function readRegisters(scope: FunctionScope, document: FieldRecord, renumber: Renumber): Set<Reg> {
  const { fn } = scope;
  const declared = new Set<Reg>();
  for (const record of document.records('registers', REGISTER)) {
    const id = record.require('id', 'class').size('id');
    const reg = scope.virtual(id, record.position('id'));
    if (declared.has(reg)) throw record.error('id', `%${id} is declared twice`);
    declared.add(reg);
    constrain(scope, reg, record.string('class'), record.position('class'));
    const hint = record.parse('preferred-register', (scanner) => readRegister(scope, scanner));
    if (hint !== undefined) fn.regs.hints.set(reg, hint);
    if (record.has('flags')) keptOf(fn).registers.set(reg, record.rest(renumber));
  }
  for (const record of document.records('liveins', LIVE_IN)) {
    const reg = record.parse('reg', (scanner) => readPhysical(scope, scanner));
    if (reg === undefined) throw record.error('reg', "a live-in needs its 'reg'");
    fn.liveIns.set(reg, record.parse('virtual-reg', (scanner) => readRegister(scope, scanner)) ?? NO_REG);
  }
  return declared;
}

function readConstants({ outer, fn, constants }: FunctionScope, document: FieldRecord): void {
  for (const record of document.records('constants', CONSTANT)) {
    if (record.boolean('isTargetSpecific')) throw record.error('isTargetSpecific', 'a constant must be one of LLVM IR');
    const text = record.require('id', 'value').string('value');
    const { data, align } = outer.constant(text, record.position('value'));
    const index = fn.constantPool.length;
    fn.constantPool.push({ kind: 'pool-constant', index, data, align: record.alignment('alignment') || align, text });
    constants.declare(record.size('id'), fn.constantPool[index], record.position('id'));
  }
}

function readJumpTables(scope: FunctionScope, document: FieldRecord, renumber: Renumber): void {
  const { fn } = scope;
  const tables = document.record('jumpTable', JUMP_TABLES);
  if (!tables) return;
  for (const record of tables.records('entries', JUMP_TABLE)) {
    const targets = record
      .list('blocks')
      .map((node) => Scanner.readScalar(fn.module.source, node, (scanner) => scope.readBlock(scanner)));
    scope.jumpTables.declare(record.require('id').size('id'), fn.createJumpTable(targets), record.position('id'));
  }
  keptOf(fn).jumpTables = tables.rest(renumber);
}

/** A document may disclaim a property that holds, but not claim one that does not. Returns `hasFakeUses`. */
function computeProperties(fn: MachineFunction, document: FieldRecord): boolean {
  const { regs, properties } = fn;
  const holds = { noPhis: true, isSSA: true, noVRegs: regs.count === 0 };
  const defined = new Uint8Array(regs.count);
  let hasFakeUses = false;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isPhi) holds.noPhis = false;
      if (mi.opcode === Pseudo.FAKE_USE) hasFakeUses = true;
      for (let i = 0; i < mi.numOperands; i++) {
        if (!mi.isDef(i) || mi.reg(i) < FIRST_VIRTUAL) continue;
        if (defined[mi.reg(i) - FIRST_VIRTUAL] || mi.subReg(i)) holds.isSSA = false;
        defined[mi.reg(i) - FIRST_VIRTUAL] = 1;
      }
    }
  }
  for (const name of ['noPhis', 'isSSA', 'noVRegs'] as const) {
    properties[name] = document.has(name) ? document.boolean(name) : holds[name];
    if (properties[name] && !holds[name]) throw document.error(name, `'${name}' is not true of this function`);
  }
  return hasFakeUses;
}

function readFunctionInfo(fn: MachineFunction, document: FieldRecord, renumber: Renumber): void {
  const { source } = fn.module;
  const node = document.node('machineFunctionInfo');
  const mapping = node?.kind === 'mapping' ? node : undefined;
  if (node && !mapping && !isEmpty(node)) throw source.error(node.start, "expected fields, as 'key: value'");
  const fields = mapping ? (toData(source, mapping, renumber) as MirFields) : node && {};
  keptOf(fn).functionInfo = fields;
  const privateFields = readPrivateFields(fn, document.position('name'));
  restoreOrigins(fn, privateFields);
  fn.machine.target.mir?.readFunctionInfo?.(
    fn,
    privateFields ? { ...fields, ...privateFields } : fields,
    (key, message) =>
      source.error(mapping?.entries.get(key)?.keyStart ?? document.position('machineFunctionInfo'), message),
  );
}
