/** What the translations of a module's functions and data share. */
import {
  type BlockAddress,
  type GiselError,
  type GlobalFunction,
  type GlobalSymbol,
  type LLT,
  type Machine,
  type Module,
  NO_POSITION,
  type Position,
} from '@gisel/core';
import { Extensible } from '@gisel/core/target';
import type { IRFunction, IRGlobal, IRModule } from '../model/module.js';
import { showName } from '../model/spelling.js';
import type { LocalName } from '../model/values.js';
import { TypeLayouts } from './layout.js';

/** Each part of the translator keeps its own caches here, through `get`. */
export class ModuleContext extends Extensible {
  readonly machine: Machine;
  readonly layouts: TypeLayouts;
  readonly symbols = new Map<IRGlobal, GlobalSymbol>();
  /** Of what is being translated, for errors. */
  position: Position = NO_POSITION;
  private readonly blockAddresses = new Map<IRFunction, Map<LocalName, BlockAddress>>();

  constructor(
    readonly ir: IRModule,
    readonly module: Module,
  ) {
    super();
    this.machine = module.machine;
    this.layouts = new TypeLayouts(this.machine.dataLayout, (message) => this.error(message));
  }

  symbolOf(global: IRGlobal): GlobalSymbol {
    const symbol = this.symbols.get(global);
    if (symbol === undefined) throw this.error(`${showName('@', global.name)} has no address`);
    return symbol;
  }

  /** For a global that is used as a value, and not only called. */
  addressTaken(global: IRGlobal): GlobalSymbol {
    const symbol = this.symbolOf(global);
    const refusal = this.machine.target.calls?.refuseAddress?.(symbol, this.machine, this.partTypes.bind(this, global));
    if (refusal !== undefined) throw this.error(refusal);
    return symbol;
  }

  private partTypes({ valueType: { members, element } }: IRGlobal): LLT[] {
    const types = element.kind === 'void' ? members : [...members, element];
    return types.flatMap((type) => this.layouts.leaves(type).map((leaf) => leaf.type));
  }

  addressOf({ owner, block }: { owner: IRFunction; block: LocalName }): BlockAddress {
    const known = this.blockAddresses.get(owner) ?? new Map<LocalName, BlockAddress>();
    const symbol = this.symbolOf(owner) as GlobalFunction;
    const address = known.get(block) ?? { kind: 'block-address', function: symbol, name: String(block) };
    this.blockAddresses.set(owner, known.set(block, address));
    return address;
  }

  error(message: string): GiselError {
    return this.ir.source.error(this.position, message);
  }
}
