// DSH supplies this package to its plugins.
declare module "@deepseek-ai/schemastery" {
  interface Schema<T> {
    (value: T): T;
    default(value: T): Schema<T>;
    description(text: string): Schema<T>;
    min(value: number): Schema<T>;
    max(value: number): Schema<T>;
  }

  const schema: {
    boolean(): Schema<boolean>;
    number(): Schema<number>;
    object<T>(fields: { [Key in keyof T]: Schema<T[Key]> }): Schema<T>;
  };
  export default schema;
}
