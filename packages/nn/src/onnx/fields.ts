/** The field numbers of the ONNX messages that are written here. */
export const FIELDS = {
  model: { irVersion: 1, producer: 2, graph: 7, opset: 8 },
  opset: { domain: 1, version: 2 },
  graph: { node: 1, name: 2, initializer: 5, input: 11, output: 12 },
  node: { input: 1, output: 2, op: 4, attribute: 5, domain: 7 },
  attribute: { name: 1, float: 2, int: 3, text: 4, ints: 8, type: 20 },
  tensor: { dims: 1, type: 2, name: 8, raw: 9 },
  info: { name: 1, type: 2 },
  type: { tensor: 1 },
  tensorType: { element: 1, shape: 2 },
  shape: { dim: 1 },
  dim: { value: 1, param: 2 },
} as const;

/** ONNX's codes for the types of elements. */
export const ELEMENTS = { float: 1, int8: 3, int64: 7 } as const;

/** The names of values that are not inputs, outputs or weights begin with this. */
export const UNNAMED = '%';
