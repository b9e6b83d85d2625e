/** As much of JSON Schema as the SDK's types need. */
export type Schema = {
  type?: 'null' | 'string' | 'number' | 'boolean' | 'array' | 'object';
  enum?: string[];
  anyOf?: Schema[];
  not?: Schema;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | false;
};
