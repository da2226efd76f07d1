FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /app && /app/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --create-home --uid 1000 citewalk && install -d -o citewalk /data
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH CITEWALK_STORE=/data/citewalk.db
USER citewalk
WORKDIR /data
EXPOSE 8000
CMD ["citewalk", "serve", "--host", "0.0.0.0"]
