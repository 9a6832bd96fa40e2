/** The folder of an object's file, with its final separator. Empty for a file in the working directory. */
export function folderOf({ file }: { readonly file: string }): string {
  return file.replace(/[^/\\]*$/, "");
}
