export { DELETE, GET, PATCH, POST } from "@/app/api/forward.ts";
