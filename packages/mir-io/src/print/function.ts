// One function as a YAML document.
import { FIRST_VIRTUAL, type FrameObject, type MachineFunction, NO_REG, type Reg, formatBody } from '@gisel/core';
import { type MirFields, type MirValue, formatConstraint, formatReg, formatSymbol } from '@gisel/core/target';
import { formatPrivateFields } from '../private-fields.js';
import { formatNameField } from '../names.js';
import * as schemas from '../schema.js';
import { type Schema, keptOf } from '../schema.js';
import { formatFields, formatKey, isList } from '../yaml/write.js';

export function formatFunction(fn: MachineFunction, simplify: boolean): string {
  const fields = new FunctionFields(fn, simplify).document();
  const body = formatBody(fn, { simplify, indent: '  ' });
  return `---\n${formatFields(fields)}${formatPrivateFields(fn)}${simplify && body === '' ? '' : `${formatKey('body')} |\n${body}`}...\n`;
}

class FunctionFields {
  private readonly kept: schemas.Kept;

  constructor(
    private readonly fn: MachineFunction,
    private readonly simplify: boolean,
  ) {
    this.kept = keptOf(fn);
  }

  document(): MirFields {
    const { fn, kept } = this;
    const { properties, frame } = fn;
    const present = (objects: readonly FrameObject[]): FrameObject[] => objects.filter((object) => !object.removed);
    return this.complete(schemas.FUNCTION, kept.document, {
      name: formatNameField(fn.name),
      alignment: fn.align,
      exposesReturnsTwice: properties.exposesReturnsTwice,
      legalized: properties.legalized,
      regBankSelected: properties.regBankSelected,
      selected: properties.selected,
      failedISel: properties.failedISel,
      tracksRegLiveness: properties.tracksRegLiveness,
      noPhis: properties.noPhis,
      isSSA: properties.isSSA,
      noVRegs: properties.noVRegs,
      registers: this.registers(),
      liveins: Array.from(fn.liveIns, ([reg, standIn]) =>
        this.complete(schemas.LIVE_IN, undefined, { reg: this.register(reg), 'virtual-reg': this.register(standIn) }),
      ),
      frameInfo: this.complete(schemas.FRAME, kept.frame, {
        isFrameAddressTaken: frame.frameAddressTaken,
        isReturnAddressTaken: frame.returnAddressTaken,
        adjustsStack: frame.adjustsStack,
        hasCalls: frame.hasCalls,
        isCalleeSavedInfoValid: frame.isLaidOut,
        stackSize: frame.stackSize,
        maxAlignment: frame.maxAlign,
        maxCallFrameSize: frame.maxCallFrameSize ?? schemas.UNKNOWN_SIZE,
      }),
      fixedStack: present(frame.fixed.toReversed()).map((object) => this.fixedObject(object)),
      stack: present(frame.objects).map((object) => this.stackObject(object)),
      constants: fn.constantPool.map(({ index, text, align }) =>
        this.complete(schemas.CONSTANT, undefined, { id: index, value: text, alignment: align }),
      ),
      machineFunctionInfo: fn.machine.target.mir?.writeFunctionInfo?.(fn, kept.functionInfo) ?? kept.functionInfo,
      jumpTable: fn.jumpTables.length > 0 ? this.jumpTables() : undefined,
    });
  }

  /** The fields of `schema` in order, from `modelled`, else from `kept`, else by default. */
  private complete(schema: Schema, kept: MirFields | undefined, modelled: MirFields): MirFields {
    const fields: Record<string, MirValue | undefined> = { ...schema.blank };
    Object.assign(fields, kept, modelled);
    if (!this.simplify) return fields;
    for (const key in fields) {
      const value = fields[key];
      const isDefault =
        value === schema.blank[key] || (schema.blank[key] && value && isList(value) && value.length === 0);
      if (isDefault && !schema.always.includes(key)) fields[key] = undefined;
    }
    return fields;
  }

  private register(reg: Reg = NO_REG): string {
    return reg === NO_REG ? '' : formatReg(this.fn, reg);
  }

  private registers(): MirFields[] {
    const { fn, kept } = this;
    const { count, names, hints } = fn.regs;
    const records: MirFields[] = [];
    for (let id = 0; id < count; id++) {
      const reg = FIRST_VIRTUAL + id;
      if (names.has(reg)) continue;
      const modelled = { id, class: formatConstraint(fn, reg), 'preferred-register': this.register(hints.get(reg)) };
      records.push(this.complete(schemas.REGISTER, kept.registers.get(reg), modelled));
    }
    return records;
  }

  private placement({ type, offset, size, align, calleeSaved }: FrameObject): MirFields {
    const knownSize = type === 'variable-sized' ? undefined : size;
    return { type, offset, size: knownSize, alignment: align, 'callee-saved-register': this.register(calleeSaved) };
  }

  private fixedObject(object: FrameObject): MirFields {
    return this.complete(schemas.FIXED_OBJECT, this.kept.objects.get(object), {
      id: this.fn.frame.fixed.length - 1 - object.index,
      ...this.placement(object),
      isImmutable: object.immutable,
      isAliased: object.aliased,
      ...(object.type === 'spill-slot' && { isImmutable: undefined, isAliased: undefined }),
    });
  }

  private stackObject(object: FrameObject): MirFields {
    const modelled = { id: object.index, name: formatNameField(object.name), ...this.placement(object) };
    return this.complete(schemas.STACK_OBJECT, this.kept.objects.get(object), modelled);
  }

  private jumpTables(): MirFields {
    const { jumpTables, machine } = this.fn;
    const relative = machine.target.mir?.relativeJumpTables ?? 'label-difference32';
    return {
      kind: this.kept.jumpTables.kind ?? (machine.options.relocationModel === 'pic' ? relative : 'block-address'),
      entries: jumpTables.map(({ index, targets }) => ({ id: index, blocks: targets.map(formatSymbol) })),
    };
  }
}
