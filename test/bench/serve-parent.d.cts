export function serveParent(methods: object): void;
