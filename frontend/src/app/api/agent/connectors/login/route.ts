export { DELETE, GET, PATCH, POST, PUT } from "@/app/api/forward.ts";
