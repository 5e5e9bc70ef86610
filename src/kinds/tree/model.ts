export interface TreeNodeInput {
  label: string;
  detail?: string | undefined;
  children?: readonly TreeNodeInput[] | undefined;
}

export interface TreePayload {
  nodes: TreeNodeInput[];
  title?: string;
}

export interface TreeModel {
  payload: TreePayload;
  view: TreePayload;
}
