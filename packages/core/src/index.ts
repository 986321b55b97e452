// For embedders: pipelines, machine IR and its builder. Authors of targets and passes also use './target.js'.
export type { RegisterAllocator } from './allocate/allocator.js';
export type { BankSelector } from './banks/bank-selector.js';
export type { Call, CallLowering, CallValue, MemoryShape, Signature, ValuePart } from './calls/call-lowering.js';
export { type SimpleValueOptions, simpleValue } from './calls/call-lowering.js';
export type { CombineOptions, CombinePlan, CombineStage, Combiner } from './combine/combiner.js';
export type { Diagnostic, DiagnosticSink, Position, Severity } from './diagnostics.js';
export { GiselError, NO_POSITION, SourceFile, formatDiagnostic } from './diagnostics.js';
export { Block, CERTAIN } from './ir/block.js';
export { Builder } from './ir/builder.js';
export { type Alignment, DataLayout } from './ir/data-layout.js';
export type { DebugInfo, SourceLine } from './ir/debug-info.js';
export { FloatConstant, type FloatFormat, FloatFormats, floatFormatOfSize } from './ir/float.js';
export { type Frame, FrameObject, type FrameObjectType } from './ir/frame.js';
export { MachineFunction, type Observer, type Properties } from './ir/function.js';
export { G, Pseudo } from './ir/generic-opcodes.js';
export type { Dst, Operand } from './ir/instr-builder.js';
export { type DebugLocation, Instr, InstrFlag } from './ir/instr.js';
export { LLT, s1, s8, s16, s32, s64, s128 } from './ir/llt.js';
export { MemFlag, MemOperand, type MemOperandFields, type MemoryBase, Ordering } from './ir/memory.js';
export { type FunctionBody, Module, type ModuleSource, type StaticInitializer } from './ir/module.js';
export { Opcode } from './ir/opcode.js';
export type {
  CfiDirective,
  IntrinsicRef,
  ObjectOperand,
  OpaqueOperand,
  OperandKind,
  ShuffleMask,
} from './ir/operand.js';
export { SymbolRef } from './ir/operand.js';
export { FloatPredicate, IntPredicate, Outcome, type Predicate } from './ir/predicate.js';
export { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag, isPhysical, isVirtual, virtualIndex } from './ir/register.js';
export * from './ir/symbols.js';
export type { VirtualRegisters } from './ir/virtual-registers.js';
export type { AccessShape, Action, Decision, Legality, Legalizer } from './legalize/legalizer.js';
export { inject, injectable } from './pipeline/compose.js';
export type { CodegenOptions, OptLevel, PassListener, PipelineOptions, Plugin } from './pipeline/options.js';
export type { ExtensionPoint, Pass, PassExtensions, PassRange } from './pipeline/pass.js';
export { InternalFault } from './pipeline/internal-fault.js';
export { type Pipeline, createPipeline } from './pipeline/pipeline.js';
export { type Provider, Service, type Services, type Token, type Wiring, token } from './pipeline/services.js';
export { type Switch, type SwitchCase, lowerSwitch } from './switch/lower-switch.js';
export type { Selector } from './select/selector.js';
export type { Machine, Subtarget } from './target/machine.js';
export { RuleError } from './target/rule-error.js';
export type { Target } from './target/target.js';
export { Triple } from './target/triple.js';
export { type BodyFormat, formatBody } from './text/body.js';
export { formatInstr } from './text/instr.js';
export { formatReg } from './text/operands.js';
export { verifyFunction } from './verify/verify.js';
