"""Downloads: the ids to delete, and a cluster's comments."""

from datetime import date

from fastapi import APIRouter, Response

from microclust.errors import NotFoundError
from microclust.review.parameters import Id
from microclust.review.request_context import ContextDependency, RequestContext
from microclust.store.export import encode_csv, encode_ids
from microclust.store.queries.comments import iter_cluster_frames, read_ids_to_delete

router = APIRouter()


@router.get("/comment-ids.txt")
def download_day_ids(context: ContextDependency, day: date) -> Response:
    if day not in context.published_days:
        raise NotFoundError("Only a published run has comments to delete.")
    context.select_run(day)
    return _build_id_list(context, f"day-{day}")


@router.get("/clusters/{cluster_id}/comment-ids.txt")
def download_cluster_ids(
    context: ContextDependency, cluster_id: Id, family: bool = False
) -> Response:
    family_id = context.select_cluster(cluster_id).family_id
    if family:
        return _build_id_list(context, f"family-{family_id}", family_id=family_id)
    return _build_id_list(context, f"cluster-{cluster_id}", cluster_id=cluster_id)


@router.get("/clusters/{cluster_id}/comments.csv")
def download_comments(context: ContextDependency, cluster_id: Id) -> Response:
    context.select_cluster(cluster_id)
    content = b"".join(encode_csv(iter_cluster_frames(context.connection, cluster_id)))
    return _build_attachment(content, "text/csv", f"cluster-{cluster_id}.csv")


def _build_id_list(context: RequestContext, name: str, **scope: int) -> Response:
    if context.run is None or context.run.status != "current":
        raise NotFoundError("Only a published run has comments to delete.")
    comment_ids = read_ids_to_delete(context.connection, context.run.run_id, **scope)
    return _build_attachment(encode_ids(comment_ids), "text/plain", f"{name}-ids-to-delete.txt")


def _build_attachment(content: bytes, media_type: str, file_name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(content, media_type=media_type, headers=headers)
