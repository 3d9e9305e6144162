package main

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/genproto/googleapis/rpc/errdetails"

	pb "example.com/go-backend/generated/meydanv1"
)

// call makes one call in Connect's own protocol.
func call[Request, Reply any](address, token, method string, request *Request, options []connect.ClientOption) (*Reply, error) {
	url := "http://" + address + "/meydan.v1.GameService/" + method
	wrapped := connect.NewRequest(request)
	wrapped.Header().Set("Authorization", "Bearer "+token)
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	response, err := connect.NewClient[Request, Reply](http.DefaultClient, url, options...).CallUnary(ctx, wrapped)
	if err != nil {
		return nil, err
	}
	return response.Msg, nil
}

func TestConnectGoMakesCallsAndReadsAnErrorsReason(t *testing.T) {
	address, token := serve(t)
	for id, options := range map[string][]connect.ClientOption{
		"binary":          nil,
		"json":            {connect.WithProtoJSON()},
		"compressed-json": {connect.WithProtoJSON(), connect.WithSendGzip()},
	} {
		seat := func(name string) *pb.Seat { return &pb.Seat{Occupant: &pb.Seat_PlayerId{PlayerId: name}} }
		create := &pb.CreateGameRequest{
			GameId: id,
			Seats:  []*pb.Seat{seat("ayşe"), seat("bora")},
			Setup:  &pb.CreateGameRequest_Mangala{Mangala: &pb.MangalaSetup{}},
		}
		created, err := call[pb.CreateGameRequest, pb.CreateGameResponse](address, token, "CreateGame", create, options)
		if err != nil || created.GetState().GetTurn().GetPlayerId() != "ayşe" {
			t.Fatal(id, created, err)
		}

		resign := &pb.ResignRequest{GameId: id, PlayerId: "can"}
		_, err = call[pb.ResignRequest, pb.ResignResponse](address, token, "Resign", resign, options)
		var refusal *connect.Error
		if !errors.As(err, &refusal) || refusal.Code() != connect.CodePermissionDenied {
			t.Fatal(id, err)
		}
		detail, err := refusal.Details()[0].Value()
		if info, _ := detail.(*errdetails.ErrorInfo); info.GetReason() != "NOT_SEATED" {
			t.Fatal(id, detail, err)
		}
	}
}
