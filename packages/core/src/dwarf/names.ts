// DWARF's numbers, by their names.

/** In each row, the names count up from the number, and a dash skips one. */
function numbered(rows: Readonly<Record<number, string>>): ReadonlyMap<string, number> {
  const pairs = Object.entries(rows).flatMap(([first, names]) =>
    names.split(/\s+/).map((name, i) => [name, Number(first) + i] as const),
  );
  return new Map(pairs.filter(([name]) => name !== '-'));
}

export const TAGS = numbered({
  0x01: `array_type class_type entry_point enumeration_type formal_parameter - - imported_declaration - label
    lexical_block - member - pointer_type reference_type compile_unit string_type structure_type - subroutine_type typedef
    union_type unspecified_parameters variant common_block common_inclusion inheritance inlined_subroutine module
    ptr_to_member_type set_type subrange_type with_stmt access_declaration base_type catch_block const_type constant
    enumerator file_type friend namelist namelist_item packed_type subprogram template_type_parameter
    template_value_parameter thrown_type try_block variant_part variable volatile_type dwarf_procedure restrict_type
    interface_type namespace imported_module unspecified_type partial_unit imported_unit - condition shared_type type_unit
    rvalue_reference_type template_alias coarray_type generic_subrange dynamic_type atomic_type call_site
    call_site_parameter skeleton_unit immutable_type`,
  0x4106: 'GNU_template_template_param GNU_template_parameter_pack',
  0x4300: 'LLVM_ptrauth_type',
});

export const ATTRIBUTES = numbered({
  0x02: 'location name',
  0x0b: 'byte_size - bit_size - - stmt_list low_pc high_pc language - discr discr_value - import - - comp_dir const_value',
  0x1d: 'containing_type default_value - inline - lower_bound - - producer - prototyped',
  0x2e: `bit_stride upper_bound - abstract_origin accessibility address_class artificial - calling_convention count
    data_member_location decl_column decl_file decl_line declaration - encoding external frame_base friend`,
  0x47: 'specification - type - - virtuality vtable_elem_location - - - byte_stride - - - ranges - call_column call_file',
  0x59: 'call_line',
  0x63: 'explicit object_pointer',
  0x6a: 'main_subprogram data_bit_offset - enum_class linkage_name',
  0x77: 'reference rvalue_reference',
  0x87: 'noreturn alignment export_symbols deleted',
  0x2107: 'GNU_vector',
  0x2110: 'GNU_template_name',
});

export const ENCODINGS = numbered({
  0x01: `address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float packed_decimal
    numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII`,
  // Clang's complex integers.
  0x80: 'lo_user',
});

/** Those that a front end may use. Each number after one is LEB128, but for the byte after `deref_size` and `pick`. */
export const OPERATIONS = numbered({
  0x06: 'deref',
  0x10: `constu consts dup drop over pick swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra
    xor - eq ge gt le lt ne - lit0 lit1`,
  0x94: 'deref_size - - push_object_address',
});

// prettier-ignore
export const Op = {
  address: 0x03, constant4: 0x0c, constant8: 0x0e, fromFrameBase: 0x91, fromRegister: 0x92, piece: 0x93,
  frameAddress: 0x9c, bitPiece: 0x9d, implicitValue: 0x9e, stackValue: 0x9f, threadAddress: 0xe0,
} as const;

// prettier-ignore
export const Form = {
  address: 0x01, data4: 0x06, string: 0x08, block: 0x09, signed: 0x0d, unsigned: 0x0f, reference: 0x13,
  sectionOffset: 0x17, expression: 0x18, present: 0x19,
} as const;
