// tree-sitter has no build for Pyodide, so its own WebAssembly parses, and Python is handed the whole tree.
// scripts/runtime/tree_sitter_stand_in.py is the other end.

/**
 * Starts the parser of CUDA.
 * @param {any} library The module web-tree-sitter.
 * @param {ArrayBuffer} wasm
 * @param {ArrayBuffer} grammar
 * @returns {Promise<(text: string) => string>} Gives a text's nodes as JSON.
 */
export async function startParser({ Language, Parser }, wasm, grammar) {
  // The library would look for its WebAssembly beside itself, and a module from a blob has no such place.
  await Parser.init({ wasmBinary: wasm, locateFile: (/** @type {string} */ name) => name });
  const parser = new Parser();
  parser.setLanguage(await Language.load(new Uint8Array(grammar)));
  return (text) => {
    const tree = parser.parse(text);
    const cursor = tree.walk();
    try {
      return JSON.stringify(listNodes(cursor, tree.rootNode.hasError));
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

/**
 * Lists a tree with parents before their children. It is flat, since a tree can nest deeper than JSON may.
 * @param {any} cursor At the root.
 * @param {boolean} mayHaveErrors Asking a node is slow, and most trees have none.
 */
function listNodes(cursor, mayHaveErrors) {
  const nodes = [];
  /** @type {number[]} Their numbers in the list. */
  const ancestors = [];
  do {
    const { nodeType, currentFieldName, startIndex, endIndex, nodeIsNamed } = cursor;
    const hasError = mayHaveErrors && cursor.currentNode.hasError;
    const parent = ancestors.at(-1) ?? null;
    nodes.push([parent, currentFieldName, nodeType, startIndex, endIndex, nodeIsNamed, hasError]);
    if (cursor.gotoFirstChild()) ancestors.push(nodes.length - 1);
    else while (!cursor.gotoNextSibling() && cursor.gotoParent()) ancestors.pop();
  } while (ancestors.length);
  return nodes;
}
